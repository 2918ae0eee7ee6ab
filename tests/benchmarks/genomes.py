"""Whole commands on one core: scans of human chromosome 20 and of E. coli, and a million variants."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from motiftui.formats.motifs.dialects.meme import write_meme
from tests.benchmarks.scan import three_motifs
from tests.benchmarks.timing import print_row, timed
from tests.data import public_path, public_set

CHROMOSOME = "human/hg19.chr20.fa.gz"


def measure(folder, *words, warm=False):
    """Wall seconds, CPU seconds and peak megabytes. The last two miss the work of a warm engine."""
    environment = os.environ | ({} if warm else {"MOTIFTUI_WARM_SECONDS": "0"})
    command = [sys.executable, "-m", "motiftui", "--project", folder / "none.db", *words]
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seconds, (_, status, usage) = timed(os.wait4, process.pid, 0)
    assert status == 0
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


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
    for warm in (False, True):
        seconds = min(measure(folder, *words, warm=warm)[0] for _ in range(5))
        print_row(f"E. coli, 3 motifs, {'warm' if warm else 'cold'}, best of five", seconds)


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
        # In another process, as a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, "-m", "tests.benchmarks.genomes", "--vcf", calls, str(count)], check=True)
        words = ("variants", "jaspar:vertebrates", calls, "--genome", public_path(CHROMOSOME), "--output", output)
        report(f"{count:,} variants", output, *measure(folder, *words))


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if sys.argv[1:2] == ["--vcf"]:
        write_variants(Path(sys.argv[2]), int(sys.argv[3]))
        sys.exit()
    parts = {each.__name__: each for each in (chromosome, bacterium, variants)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
