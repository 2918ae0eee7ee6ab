"""Whole commands at a usual size and at ten times that: `python -m tests.benchmarks.scaling [PART...]`.

Times include start-up, with no warm engine, on all allowed cores. The usual size is run twice and the second is
reported, so that kernels are compiled and the genome is indexed. A result is kept in a project, as it is for a user.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.resources import measure_command
from tests.benchmarks.scaling_inputs import provide
from tests.benchmarks.timing import print_row


class Work(NamedTuple):
    """In `words`, `project` and `libraries`, {n} is the size. A word that starts with @ names an input."""

    title: str
    usual: int
    words: str
    project: str = "history-1.db"
    libraries: str = ""


GENOME, PEAKS, KNOWN = "--genome @genome.fa", "imported-{n}.db", "jaspar:vertebrates"
GENES = f"@genes-{{n}}.txt --annotation @annotation.gtf {GENOME}"
PARTS = {
    "import": [
        Work("import, peaks", 5000, f"import @peaks-{{n}}.narrowPeak --flank 100 {GENOME}"),
        Work("import, genes' promoters", 2000, f"import {GENES}"),
    ],
    "fasta": [Work("fasta, peaks", 5000, "fasta peaks --output out.fa", PEAKS)],
    "derive": [
        Work("derive --with-motif, peaks", 5000, "derive peaks --with-motif jaspar:FOXA1", PEAKS),
        Work("derive --gc-matched, peaks", 5000, "derive peaks --gc-matched @genome.fa", PEAKS),
    ],
    "study": [
        Work(
            "study, scored peaks",
            5000,
            f"study @peaks-{{n}}.narrowPeak --annotation @annotation.gtf {GENOME} --output out",
        )
    ],
    "study_genes": [Work("study, genes' promoters", 200, f"study {GENES} --output out")],
    "study_sets": [Work("study, sets of 1,000 peaks", 3, "study @sets --output out")],
    "enrich": [
        Work("enrich, peaks", 5000, f"enrich {KNOWN} peaks", PEAKS),
        Work("enrich --bins 5, peaks", 5000, f"enrich {KNOWN} peaks --bins 5", PEAKS),
    ],
    "enrich_sets": [Work("enrich, sets of 1,000 peaks", 6, f"enrich {KNOWN} @sets")],
    "central": [Work("central, peaks", 5000, f"central {KNOWN} peaks", PEAKS)],
    "spacing": [Work("spacing --against, peaks", 5000, f"spacing jaspar:FOXA1 peaks --against {KNOWN}", PEAKS)],
    "presence": [Work("presence, peaks", 5000, f"presence {KNOWN} peaks --output out.tsv", PEAKS)],
    "scan": [Work("scan, peaks", 5000, f"scan {KNOWN} peaks --output out.bed", PEAKS)],
    "variants": [Work("variants", 20_000, f"variants {KNOWN} @variants-{{n}}.vcf {GENOME} --output out.tsv")],
    "affinity": [Work("run affinity, 100-mers", 20_000, "run affinity @scored-{n}.tsv")],
    "predict": [Work("predict, 100-mers", 100_000, "predict 1 @reads-{n}.fa --output out.tsv", "model.db")],
    "identify": [Work("identify, motifs", 100, "identify @motifs-{n}.meme")],
    "cluster": [Work("cluster, motifs", 1000, "cluster @motifs-{n}.meme")],
    "library": [
        Work("library add, motifs", 1000, "library add @motifs-{n}.meme --name mine"),
        Work("library list, libraries of 1,000", 2, "library list", libraries="libraries-{n}"),
    ],
    "similar": [Work("similar, past runs", 1000, "similar 1.1", "history-{n}.db")],
    "results": [Work("results, kept results", 1000, "results", "history-{n}.db")],
}


def spell_words(work, size, inputs):
    for word in work.words.format(n=size).split():
        if word == "@sets":
            yield from (provide(inputs, f"set-{number}.fa") for number in range(size))
        else:
            yield provide(inputs, word[1:]) if word.startswith("@") else word


def measure(work, size, inputs):
    words = list(spell_words(work, size, inputs))
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(provide(inputs, work.project.format(n=size)), Path(folder, "motifs.db"))
        libraries = provide(inputs, work.libraries.format(n=size)) if work.libraries else folder
        os.environ["MOTIFTUI_DATA"] = str(libraries)
        return measure_command(*words, "--project", "motifs.db", cwd=folder)


if __name__ == "__main__":
    chosen = [work for name in sys.argv[1:] or PARTS for work in PARTS[name]]
    print_row("Work", *("Size", "Wall, s", "CPU, s", "Peak, MB") * 2)
    with tempfile.TemporaryDirectory() as scratch:
        for work in chosen:
            measure(work, work.usual, Path(scratch))
            cells = []
            for size in (work.usual, 10 * work.usual):
                wall, cpu, megabytes = measure(work, size, Path(scratch))
                cells += [f"{size:,}", f"{wall:.1f}", f"{cpu:.1f}", f"{megabytes:,.0f}"]
            print_row(work.title, *cells)
