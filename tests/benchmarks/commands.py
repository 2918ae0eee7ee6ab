"""Whole commands beside MEME Suite's, which must be on PATH: `python -m tests.benchmarks.commands [PART...]`.

Everything runs on one core. Each of ours runs once beforehand, to fill the kernel cache, and then on a new project.
"""

import gzip
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.motifs.meme import write_meme
from tests.benchmarks.scan import three_motifs
from tests.benchmarks.timing import print_row, timed_command
from tests.data import SAMPLES, public_path


def beside(label, ours, peer):
    for _ in range(2):
        with tempfile.TemporaryDirectory() as folder:
            whole, output = timed_command(
                sys.executable, "-m", "motiftui", *ours, "--json", "--project", f"{folder}/p.db"
            )
    answer = json.loads(output)
    theirs = timed_command(*peer)[0] if shutil.which(peer[0]) else "not on PATH"
    print_row(label, answer["seconds"] if isinstance(answer, dict) else "-", whole, peer[0], theirs)


def unzipped(name, folder):
    (path := folder / Path(name).stem).write_bytes(gzip.decompress(public_path(name).read_bytes()))
    return path


def motif_file(motifs, path):
    path.write_text("".join(write_meme(motifs)))
    return path


def meme(folder):
    klf1, crp, flags = public_path("classic/Klf1.fa"), public_path("classic/crp0.s"), ("-dna", "-revcomp", "-text")
    beside("crp0.s", ("run", "meme", crp), ("meme", crp, *flags, "-nmotifs", 3, "-minw", 6, "-maxw", 30))
    beside("Klf1.fa", ("run", "meme", klf1, "--width", 10, "--motifs", 1), ("meme", klf1, *flags, "-w", 10))


def streme(folder):
    peaks = unzipped("chipseq/FOXA1.fa.gz", folder)
    beside(
        "FOXA1", ("run", "discover", peaks, "--motifs", 3), ("streme", "--p", peaks, "--dna", "--nmotifs", 3, "--text")
    )


def fimo(folder):
    motifs, genome = motif_file(three_motifs(), folder / "three.meme"), unzipped("genome/ecoli_K12.fa.gz", folder)
    beside("E. coli", ("scan", motifs, genome), ("fimo", "--text", motifs, genome))


def tomtom(folder):
    motifs, known = motif_file(three_motifs(), folder / "three.meme"), folder / "known.meme"
    motif_file(jaspar_core("vertebrates"), known)
    beside("3 motifs", ("identify", motifs, "--database", "jaspar:vertebrates"), ("tomtom", "-text", motifs, known))


def cold(folder):
    """The first run after an install."""
    for algorithm, name in (("meme", "crp"), ("discover", "crp"), ("discover", "peaks")):
        environment = os.environ | {"MOTIFTUI_CACHE": str(folder / f"{algorithm}-{name}")}
        words = ("run", algorithm, SAMPLES / f"{name}.fa", "--project", folder / f"{algorithm}-{name}.db")
        print_row(
            f"{algorithm} on {name}.fa, cold",
            timed_command(sys.executable, "-m", "motiftui", *words, env=environment)[0],
        )


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print_row("Work", "Our search, s", "Our command, s", "Peer", "Its command, s")
    for part in (meme, streme, fimo, tomtom, cold):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
