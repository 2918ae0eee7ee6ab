"""Whole commands beside MEME Suite's, which must be on PATH: `python -m tests.benchmarks.commands [PART...]`.

Everything runs on one core, with the kernels compiled. Each of our commands has a project of its own, so a search
includes the import of its file. Warm is the median of five with the engine up; cold is the first after it has gone.
"""

import gzip
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from motiftui.formats.motifs.dialects.meme import write_meme
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.project.forms import ImportOptions
from motiftui.project.project import Project
from motiftui.project.sets.importing import import_text
from tests.benchmarks.scan import three_motifs
from tests.benchmarks.timing import print_row, timed_command
from tests.data import SAMPLES, public_path
from tests.engines import private_engines

_SETTLING_SECONDS = 1.5  # while the engine loads what the first command had to


def time_ours(words, in_project):
    """The whole command's seconds, and the work's own where it tells them."""
    with tempfile.TemporaryDirectory() as folder:
        project = Project(f"{folder}/p.db")
        if in_project:
            import_text(project.sets, ">a\nACGT\n", ImportOptions())
        whole, output = timed_command(sys.executable, "-m", "motiftui", *words, "--json", "--project", project.path)
        while project.jobs.home.exists() and len(os.listdir(project.jobs.home)) > 1:
            time.sleep(0.02)  # the supervisor is tidying up
    answer = json.loads(output)
    return whole, answer.get("seconds", "-") if isinstance(answer, dict) else "-"


def beside(label, ours, peer, projects=(False,)):
    theirs = timed_command(*peer)[0] if shutil.which(peer[0]) else None
    if theirs and theirs < 5:
        theirs = statistics.median([theirs, *(timed_command(*peer)[0] for _ in range(2))])
    for in_project in projects:
        with private_engines():
            time_ours(ours, in_project)  # fills the kernel cache
        with private_engines():
            cold, _ = time_ours(ours, in_project)
            time.sleep(_SETTLING_SECONDS)
            warm, work = sorted(time_ours(ours, in_project) for _ in range(5))[2]
        compared = (theirs, theirs / warm) if theirs else ("not on PATH", "-")
        print_row(label + ", kept in a project" * in_project, work, warm, cold, peer[0], *compared)


def unzipped(name, folder):
    (path := folder / Path(name).stem).write_bytes(gzip.decompress(public_path(name).read_bytes()))
    return path


def motif_file(motifs, path):
    path.write_text("".join(write_meme(motifs)))
    return path


def meme(folder):
    crp, flags = public_path("classic/crp0.s"), ("-dna", "-revcomp", "-text")
    beside("meme, crp0.s", ("run", "meme", crp), ("meme", crp, *flags, "-nmotifs", 3, "-minw", 6, "-maxw", 30))


def meme_large(folder):
    klf1 = public_path("classic/Klf1.fa")
    peer = ("meme", klf1, "-dna", "-revcomp", "-text", "-w", 10)
    beside("meme, Klf1.fa", ("run", "meme", klf1, "--width", 10, "--motifs", 1), peer)


def streme(folder):
    peaks = unzipped("chipseq/FOXA1.fa.gz", folder)
    peer = ("streme", "--p", peaks, "--dna", "--nmotifs", 3, "--text")
    beside("discover, FOXA1", ("run", "discover", peaks, "--motifs", 3), peer)


def fimo(folder):
    motifs, genome = motif_file(three_motifs(), folder / "three.meme"), unzipped("genome/ecoli_K12.fa.gz", folder)
    beside("scan, E. coli", ("scan", motifs, genome), ("fimo", "--text", motifs, genome), (False, True))


def tomtom(folder):
    motifs = motif_file(three_motifs(), folder / "three.meme")
    known = motif_file(jaspar_core("vertebrates"), folder / "known.meme")
    ours = ("identify", motifs, "--database", "jaspar:vertebrates")
    beside("identify, 3 motifs", ours, ("tomtom", "-text", motifs, known), (False, True))


def sea(folder):
    peaks, known = (
        unzipped("chipseq/FOXA1.fa.gz", folder),
        motif_file(jaspar_core("vertebrates"), folder / "known.meme"),
    )
    beside(
        "enrich, vertebrates on FOXA1",
        ("enrich", "jaspar:vertebrates", peaks),
        ("sea", "--p", peaks, "--m", known, "--text"),
        (False, True),
    )


def first_use(folder):
    """The first run after an install, which compiles its kernels."""
    for algorithm, name in (("meme", "crp"), ("discover", "crp"), ("discover", "peaks")):
        words = ("run", algorithm, SAMPLES / f"{name}.fa", "--project", folder / f"{algorithm}-{name}.db")
        with private_engines():
            environment = os.environ | {"MOTIFTUI_CACHE": str(folder / f"{algorithm}-{name}")}
            seconds, _ = timed_command(sys.executable, "-m", "motiftui", *words, env=environment)
        print_row(f"{algorithm} on {name}.fa, first use", "-", "-", seconds)


def idle(folder):
    """The engine's memory after a search and some analyses."""
    with private_engines() as engines:
        for words in (("run", "discover", SAMPLES / "peaks.fa"), ("enrich", "jaspar", "peaks"), ("scan", 1, "peaks")):
            timed_command(sys.executable, "-m", "motiftui", *words, "--project", folder / "p.db")
        time.sleep(_SETTLING_SECONDS)
        (engine,) = engines()
        lines = Path(f"/proc/{engine}/status").read_text().splitlines()
    print_row("idle engine", *(" ".join(line.split()) for line in lines if line.startswith(("RssAnon", "RssFile"))))


if __name__ == "__main__":
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    print_row("Work", "Our work, s", "Our command, warm, s", "Cold, s", "Peer", "Its command, s", "Times as fast, warm")
    for part in (meme, meme_large, streme, fimo, tomtom, sea, first_use, idle):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
