"""Seeded inputs for tests/benchmarks/scaling.py. Each is written when it is first asked for."""

import os
from dataclasses import replace
from functools import cache
from unittest import mock

import numpy as np

from motiftui.analyses.running import pack_result
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.project.results.analyses import analyse_here, request_analysis
from motiftui.project.results.runs import Request
from motiftui.workers.directory import Outcome
from tests.benchmarks.affinity import random_set
from tests.benchmarks.commands import motif_file
from tests.benchmarks.identify import blurred
from tests.benchmarks.resources import measure_command
from tests.projects import crp_sites, finish, motif_at, sample_project

CHROMOSOMES, LOCI, LOCUS = 4, 15_000, 2000  # each locus has a peak's summit and a transcription start
SUMMIT, START = 300, 1500
SET_SIZE = 1000  # peaks, in each of many sets
_LETTERS = np.frombuffer(b"ACGT", np.uint8)


def draw_sites(rng, motif, count):
    return (rng.random((count, motif.width, 1)) > motif.matrix.cumsum(axis=1)[:, :3]).sum(axis=2)


@cache
def make_loci():
    """120 Mb, a row for each locus. Summits have FOXA1 and, less centrally, C/EBP; each 1,000 have a third motif."""
    rng, known = np.random.default_rng(1), jaspar_core("vertebrates")
    count, by_name = CHROMOSOMES * LOCI, {motif.name: motif for motif in known}
    loci = np.repeat(np.arange(4, dtype=np.uint8), [3, 2, 2, 3])[rng.integers(10, size=(count, LOCUS), dtype=np.uint8)]
    plans = [(by_name["FOXA1"], np.arange(count), 0.5, 10), (by_name["CEBPA"], np.arange(count), 0.2, 40)]
    for first in range(0, count, SET_SIZE):
        plans.append((known[rng.integers(len(known))], np.arange(first, first + SET_SIZE), 0.3, 25))
    for motif, rows, share, spread in plans:
        rows = rows[rng.random(len(rows)) < share]
        starts = (SUMMIT - motif.width // 2 + rng.normal(0, spread, len(rows))).astype(int)
        loci[rows[:, None], starts[:, None] + np.arange(motif.width)] = draw_sites(rng, motif, len(rows))
    return loci


def locate(locus):
    return f"chr{locus // LOCI + 1}", locus % LOCI * LOCUS


def choose_loci(count):
    return np.sort(np.random.default_rng(count).choice(CHROMOSOMES * LOCI, count, replace=False)).tolist()


def write_genome(path):
    with path.open("wb") as handle:
        for number, rows in enumerate(np.split(make_loci(), CHROMOSOMES), 1):
            lines = np.pad(_LETTERS[rows.reshape(-1, 60)], ((0, 0), (0, 1)), constant_values=ord("\n"))
            handle.write(b">chr%d\n%s" % (number, lines.tobytes()))


def write_annotation(path):
    with path.open("w") as handle:
        for locus in range(CHROMOSOMES * LOCI):
            chromosome, first = locate(locus)
            about = f'gene_id "gene{locus}"; transcript_id "gene{locus}.1";'
            for kind in ("transcript", "exon"):
                handle.write(f"{chromosome}\t.\t{kind}\t{first + START}\t{first + LOCUS}\t.\t+\t.\t{about}\n")


def write_genes(path, count):
    path.write_text("".join(f"gene{locus}\n" for locus in choose_loci(count)))


def write_peaks(path, count):
    """narrowPeak, with a signal for each, so that a study also fits a binding model."""
    signals = np.random.default_rng(1).lognormal(size=count)
    rows = zip(map(locate, choose_loci(count)), signals, strict=True)
    path.write_text(
        "".join(f"{name}\t{at}\t{at + 600}\t.\t0\t.\t{signal:.3f}\t-1\t-1\t{SUMMIT}\n" for (name, at), signal in rows)
    )


def write_fasta(path, rows):
    path.write_bytes(b"".join(b">s%d\n%s\n" % (number, row.tobytes()) for number, row in enumerate(_LETTERS[rows])))


def write_set(path, number):
    write_fasta(path, make_loci()[number * SET_SIZE : (number + 1) * SET_SIZE, SUMMIT - 100 : SUMMIT + 100])


def write_reads(path, count):
    write_fasta(path, np.random.default_rng(1).integers(4, size=(count, 100), dtype=np.uint8))


def write_scored(path, count):
    sequences = random_set(count, 1)
    rows = (f"{sequences.text(index)}\t{score:.3f}\n" for index, score in enumerate(sequences.scores))
    path.write_text("sequence\tscore\n" + "".join(rows))


def write_motifs(path, count):
    known = jaspar_core()
    motifs = blurred([known[index % len(known)] for index in range(count)])
    motif_file([replace(each, id=f"M{number}", name=f"TF{number}") for number, each in enumerate(motifs)], path)


def write_variants(path, count):
    codes = make_loci().reshape(CHROMOSOMES, -1)
    places = np.sort(np.random.default_rng(1).choice(codes.size, count, replace=False))
    with path.open("w") as handle:
        handle.write("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
        for number, (row, column) in enumerate(zip(*np.divmod(places, codes.shape[1]), strict=True)):
            ref, alt = "ACGT"[codes[row, column]], "ACGT"[(codes[row, column] + 1 + number % 3) % 4]
            handle.write(f"chr{row + 1}\t{column + 1}\t.\t{ref}\t{alt if number % 10 else ref + alt}\t.\t.\t.\n")


def write_imported(path, count):
    """A project with the set `peaks`."""
    peaks, genome = (provide(path.parent, name) for name in (f"peaks-{count}.narrowPeak", "genome.fa"))
    measure_command("import", peaks, "--genome", genome, "--flank", 100, "--name", "peaks", "--project", path)


def write_model(path):
    """A project whose run 1 is a binding model."""
    measure_command("run", "affinity", provide(path.parent, "scored-20000.tsv"), "--project", path)


def write_libraries(path, count):
    """A folder for MOTIFTUI_DATA, with so many libraries of 1,000 motifs."""
    motifs = provide(path.parent, "motifs-1000.meme")
    with mock.patch.dict(os.environ, MOTIFTUI_DATA=str(path)):
        for number in range(count):
            measure_command("library", "add", motifs, "--name", f"library{number}")


def write_history(path, count):
    """A project with so many runs of three motifs, and as many results."""
    project = sample_project(path)
    crp = project.sets.get("crp")
    ids = project.runs.queue([Request.of("meme", crp, {"seed": seed}) for seed in range(count)], None, None)
    finish(project, set(ids), [motif_at(project.sets.sequences(crp), crp_sites(project, crp))] * 3)
    request = request_analysis(project, "evaluate", {"run": "3"})
    packed = pack_result("evaluate", analyse_here(project, request))
    with project._store.writing():
        for _ in range(count):
            project.results.keep(request, None, Outcome("done", headline="6 found", packed=packed))


def provide(folder, name):
    """The file KIND-NUMBER.SUFFIX, which write_KIND writes."""
    path = folder / name
    if not path.exists():
        kind, *numbers = path.stem.split("-")
        globals()[f"write_{kind}"](path, *map(int, numbers))
    return path
