"""enrich, central and spacing on real data: `python -m tests.benchmarks.enrichment PART`.

PART is twelve, halves, memory or speed. Speed is of whole commands on one core, beside SEA if that is on the PATH.
"""

import os
import shutil
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

from motiftui.analyses.enrich.run import measure_enrichment
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.motifs.readers import read_motifs
from motiftui.formats.motifs.registry import MOTIF_WRITERS
from motiftui.formats.text import name_after_file, read_text
from motiftui.model.alphabet import DNA
from motiftui.model.sequences import SequenceSet
from motiftui.stats.comparison.similarity import align
from tests.analyses.direct import measure_centrality, measure_spacing
from tests.benchmarks.timing import print_row, timed, timed_command
from tests.data import public_path, public_set


def load_twelve():
    paths = sorted(public_path("chipseq").glob("*.fa.gz"))
    return {name_after_file(path): public_set(f"chipseq/{path.name}") for path in paths}


def twelve():
    """Each set's top row against the others, and its likeness to the factor's own matrix."""
    sets, motifs = load_twelve(), jaspar_core("vertebrates")
    known = {motif.id: motif for motif in read_motifs(public_path("chipseq/expected.jaspar"))}
    lines = [line.split("\t") for line in public_path("chipseq/expected.tsv").read_text().splitlines()]
    seconds, rows = timed(measure_enrichment, motifs, sets)
    print_row("set", "top row", "log10 E", "similarity to its own")
    for number, name in enumerate(sets):
        top = next(row for row in rows if row.set == number)
        own = next(known[cell] for line in lines if line[0].startswith(name) for cell in line if cell in known)
        print_row(name, top.name, round(top.log10_evalue), align(own.matrix, motifs[top.index].matrix, True).similarity)
    print_row("seconds, one thread", seconds)


def halves():
    """Two random halves of each set, each against the other."""
    rng = np.random.default_rng(1)
    print_row("set", "significant rows", "least log10 E")
    for name, sequences in load_twelve().items():
        parts = np.array_split(rng.permutation(len(sequences)), 2)
        rows = measure_enrichment(
            jaspar_core("vertebrates"), dict(zip("ab", map(sequences.subset, parts), strict=True))
        )
        print_row(name, sum(row.significant for row in rows), rows[0].log10_evalue)


def memory():
    """The most that is allocated beside a set of 100 MB."""
    codes = np.random.default_rng(1).integers(4, size=100_000_000, dtype=np.uint8)
    sequences = SequenceSet(DNA, codes, np.arange(0, len(codes) + 1, 200), ["s"] * (len(codes) // 200))
    motifs = jaspar_core("vertebrates")[:2]
    for name, analyse, arguments in (("central", measure_centrality, [motifs]), ("spacing", measure_spacing, motifs)):
        analyse(*arguments, sequences.subset(range(100)))
        tracemalloc.start()
        analyse(*arguments, sequences)
        print_row(name, f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


def speed():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as folder:
        peaks, library = Path(folder, "peaks.fa"), Path(folder, "jaspar.meme")
        peaks.write_text(read_text(public_path("chipseq/FOXA1.fa.gz"), 10**8))
        for name in ("enrich", "central"):
            command = ("motiftui", name, "jaspar:vertebrates", peaks, "--project", Path(folder, "p.db"))
            seconds = [timed_command(*command)[0] for _ in range(4)]
            print_row(name, "first", seconds[0], "warm", float(np.median(seconds[1:])))
        if shutil.which("sea"):
            library.write_text("".join(MOTIF_WRITERS["meme"].write(jaspar_core("vertebrates"))))
            print_row("SEA", timed_command("sea", "--text", "--p", peaks, "--m", library)[0])


if __name__ == "__main__":
    {"twelve": twelve, "halves": halves, "memory": memory, "speed": speed}[sys.argv[1]]()
