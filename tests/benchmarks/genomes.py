"""Whole commands on one core: scans of human chromosome 20 and of E. coli, and a million variants."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from motiftui.formats.motifs.dialects.meme import write_meme
from tests.benchmarks.resources import measure_command
from tests.benchmarks.scan import three_motifs
from tests.benchmarks.timing import print_row, timed_command
from tests.data import public_path, public_set

CHROMOSOME = "human/hg19.chr20.fa.gz"


def measure(folder, *words):
    return measure_command(*words, "--project", folder / "none.db")


def report(label, output, seconds, cpu, megabytes):
    with output.open("rb") as lines:
        print_row(
            label, f"{seconds:.1f} s", f"CPU {cpu:.1f} s", f"{megabytes:.0f} MB", f"{sum(1 for _ in lines):,} lines"
        )


def chromosome(folder):
    scan = ("scan", "jaspar:vertebrates", public_path(CHROMOSOME), "--output", output := folder / "sites.bed")
    measure(folder, "scan", "jaspar:CTCF", public_path("genome/ecoli_K12.fa.gz"), "--output", output)  # compiles
    report("chr20, p 1e-5", output, *measure(folder, *scan, "--pvalue", "1e-5"))
    report("chr20, p 1e-4", output, *measure(folder, *scan))


def bacterium(folder):
    (motifs := folder / "three.meme").write_text("".join(write_meme(three_motifs())))
    words = ("scan", motifs, public_path("genome/ecoli_K12.fa.gz"), "--output", folder / "sites.tsv")
    warm = (sys.executable, "-m", "motiftui", *words, "--project", folder / "none.db")
    print_row("E. coli, 3 motifs, cold, best of five", min(measure(folder, *words)[0] for _ in range(5)))
    print_row("E. coli, 3 motifs, warm, best of five", min(timed_command(*warm)[0] for _ in range(5)))


def write_variants(path, count):
    """At random known positions: nine in ten are SNVs, and the rest short insertions and deletions."""
    genome, rng = public_set(CHROMOSOME), np.random.default_rng(1)
    text, starts = genome.text(0), np.unique(rng.integers(len(genome.codes) - 5, size=count * 6 // 5))
    starts = np.sort(rng.choice(starts[genome.codes[starts] < 4], count, replace=False))
    with path.open("w") as file:
        file.write("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
        for index, start in enumerate(starts.tolist()):
            ref = text[start]
            alt = "ACGT".replace(ref, "")[index % 3]
            ref, alt = {0: (text[start : start + 2 + index % 3], ref), 1: (ref, ref + alt * 2)}.get(
                index % 20, (ref, alt)
            )
            file.write(f"chr20\t{start + 1}\trs{index}\t{ref}\t{alt}\t.\t.\t.\n")


def variants(folder):
    calls, output = folder / "calls.vcf", folder / "changes.tsv"
    for count in (100, 1_000_000):  # the first compiles
        write_variants(calls, count)
        words = ("variants", "jaspar:vertebrates", calls, "--genome", public_path(CHROMOSOME), "--output", output)
        report(f"{count:,} variants", output, *measure(folder, *words))


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    parts = {each.__name__: each for each in (chromosome, bacterium, variants)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
