"""Reading and writing files, and drawing logos."""

import os
import tempfile
from pathlib import Path

import numpy as np
from Bio import SeqIO

from motiftui.datasets.genome_controls import draw_gc_matched
from motiftui.formats.sequences.records import read_records
from motiftui.logos.terminal import render_logo
from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.reports.export import export
from tests.benchmarks.timing import print_row, timed
from tests.formats.reports import random_motif, report_of, with_random_sites
from tests.formats.saving import read_peaks


def write_random(path, count, length, header):
    letters = np.random.default_rng(1).integers(4, size=count * length, dtype=np.uint8).tobytes()
    letters = letters.translate(DNA.decoding())
    with path.open("wb") as handle:
        for number in range(count):
            handle.write(header % number)
            for start in range(number * length, (number + 1) * length, 60):
                handle.write(letters[start : min(start + 60, (number + 1) * length)] + b"\n")
    return path


def fasta(folder):
    for count, length, header in [(10**6, 50, b">s%d\n"), (10**6, 50, b">s%d a peak\n"), (10, 5 * 10**6, b">chr%d\n")]:
        path = write_random(folder / "set.fa", count, length, header)
        size = path.stat().st_size / 1e6
        ours = timed(read_records, path)[0]
        theirs = timed(list, (bytes(record.seq) for record in SeqIO.parse(path, "fasta")))[0]
        work = f"Read FASTA, {count:,} x {length:,}{', with descriptions' * (b' ' in header)}"
        print_row(work, f"{size / ours:.0f} MB/s", f"Biopython {size / theirs:.0f} MB/s")
    return path


def peaks_and_sites(genome):
    path = genome.with_suffix(".bed")
    path.write_text("".join(f"{n % 10}\t{n * 90}\t{n * 90 + 200}\tp{n}\t{n % 997}\n" for n in range(50_000)))
    records = read_peaks(path, genome)
    print_row("GC-matched controls for them", timed(draw_gc_matched, records, genome, 1)[0])
    report = report_of(records, [with_random_sites(random_motif(1, 15), records, 1, 10**6)])
    for format in ("bed", "gff", "tsv", "html", "pdf"):
        print_row(f"Export a million sites as {format}", timed(exported_size, report, format)[0])


def exported_size(report, format):
    return sum(map(len, export(report, format)))


def logos():
    for alphabet, positions, width, height in [
        (DNA, 15, 76, 8),
        (DNA, 15, 150, 16),
        (PROTEIN, 24, 150, 16),
        (DNA, 300, 150, 16),
    ]:
        matrices = [random_motif(seed, positions, alphabet).matrix for seed in range(50)]
        times = [1000 * timed(render_logo, each, alphabet, width=width, height=height)[0] for each in matrices]
        work = f"Logo, {positions} {alphabet.name} positions in {width} x {height}"
        print_row(work, f"{np.median(times):.1f} ms; the first {times[0]:.0f} ms")


if __name__ == "__main__":
    logos()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MOTIFTUI_CACHE"] = scratch
        peaks_and_sites(fasta(Path(scratch)))
