"""Importing peaks and promoters at the size of a human genome, as whole commands.

`python -m tests.benchmarks.importing FOLDER [2bit] [bgzip] [promoters] [utrs]` writes 3.3 GB of inputs to FOLDER once.
"""

import io
import struct
import sys
import tempfile
from pathlib import Path

import numpy as np
from Bio import bgzf

from tests.benchmarks.resources import measure_command
from tests.benchmarks.timing import print_row
from tests.formats.genomes import two_bit_record, write_two_bit_records

CHROMOSOMES = [f"chr{number}" for number in range(1, 25)]
BLOCK_LINES, BLOCKS = 1070, 1948  # of 60 letters in a bgzip block; blocks in a chromosome
LENGTH = 60 * BLOCK_LINES * BLOCKS  # 125 Mb
GENES, TRANSCRIPTS, EXONS = 64_000, 4, 7
PEAKS, LISTED = 50_000, 20_000


def write_two_bit(path, rng):
    """Half of it soft-masked, in as many blocks as RepeatMasker marks in a human genome."""
    records = {}
    for name in CHROMOSOMES:
        masked = np.unique(rng.integers(LENGTH, size=460_000))[:450_000].reshape(-1, 2)
        records[name] = two_bit_record(LENGTH, [(0, 10_000)], masked, rng.bytes(LENGTH // 4))
    write_two_bit_records(path, records)


def compress_block(data):
    writer = bgzf.BgzfWriter(fileobj=(compressed := io.BytesIO()))
    writer.write(data)
    writer.flush()
    return compressed.getvalue()


def write_bgzip(path, rng):
    """With its .fai and .gzi. Blocks are drawn from 1,000 different ones, since compressing 3 GB takes minutes."""
    blocks = []
    for _ in range(1000):
        letters = np.frombuffer(b"ACGT", np.uint8)[rng.integers(4, size=(BLOCK_LINES, 61))]
        letters[np.repeat(rng.random(BLOCK_LINES // 5) < 0.5, 5)] |= 32
        letters[:, 60] = ord("\n")
        blocks.append((compress_block(letters.tobytes()), letters.size))
    fai, gzi, offset = [], [], 0
    with path.open("wb") as handle:
        for name in CHROMOSOMES:
            header = f">{name}\n".encode()
            fai.append(f"{name}\t{LENGTH}\t{offset + len(header)}\t60\t61\n")
            chosen = [blocks[index] for index in rng.integers(len(blocks), size=BLOCKS)]
            for block, size in [(compress_block(header), len(header)), *chosen]:
                gzi.append(struct.pack("<QQ", handle.tell(), offset))
                handle.write(block)
                offset += size
        bgzf.BgzfWriter(fileobj=handle).close()  # the empty block that ends a file
    Path(f"{path}.fai").write_text("".join(fai))
    Path(f"{path}.gzi").write_bytes(struct.pack("<Q", len(gzi) - 1) + b"".join(gzi[1:]))


def write_gtf(path, rng):
    """Shaped like GENCODE's: 3.6 million lines of about 430 bytes."""
    with path.open("w") as handle:
        for gene in range(GENES):
            start, strand = 20_000 + gene % 2700 * 45_000, "+-"[rng.integers(2)]
            row = f"{CHROMOSOMES[gene // 2700]}\tHAVANA\t%s\t%d\t%d\t.\t{strand}\t.\t%s\n"
            of_gene = f'gene_id "ENSG{gene:011}.7"; gene_type "protein_coding"; gene_name "GENE{gene}"; level 2;'
            lines = [row % ("gene", start, start + 14_400, of_gene)]
            for number in range(TRANSCRIPTS):
                about = (
                    f'{of_gene} transcript_id "ENST{gene:010}{number}.2"; transcript_type "protein_coding"; '
                    f'transcript_name "GENE{gene}-20{number}"; protein_id "ENSP{gene:010}{number}.1"; '
                    f'transcript_support_level "1"; hgnc_id "HGNC:{gene}"; tag "basic"; '
                    f'havana_gene "OTTHUMG{gene:011}.4"; havana_transcript "OTTHUMT{gene:010}{number}.1";'
                )
                lines.append(row % ("transcript", start, start + 12_400, about))
                for exon in range(EXONS):
                    first = start + 2000 * exon
                    lines.append(row % ("exon", first, first + 400, f"{about} exon_number {exon + 1};"))
                    if 0 < exon < EXONS - 1:
                        lines.append(row % ("CDS", first, first + 400, f"{about} exon_number {exon + 1};"))
                lines.append(row % ("UTR", start, start + 400, about))
            handle.writelines(lines)


def write_peaks(path, rng):
    starts = rng.integers(20_000, LENGTH - 1000, PEAKS)
    rows = zip(rng.choice(CHROMOSOMES, PEAKS), starts, rng.integers(150, 450, PEAKS), rng.random(PEAKS), strict=True)
    lines = [f"{name}\t{at}\t{at + size}\t.\t0\t.\t{signal:.5f}\t-1\t-1\t75\n" for name, at, size, signal in rows]
    path.write_text("".join(lines))


def write_genes(path, rng):
    path.write_text("".join(f"gene{gene}\n" for gene in rng.choice(GENES, LISTED, replace=False)))


WRITERS = {
    "genome.2bit": write_two_bit,
    "genome.fa.gz": write_bgzip,
    "genes.gtf": write_gtf,
    "peaks.narrowPeak": write_peaks,
    "genes.txt": write_genes,
}
PARTS = {
    "2bit": ("50,000 peaks from 3 Gb of 2bit", "peaks.narrowPeak --genome genome.2bit"),
    "bgzip": ("50,000 peaks from 3 Gb of bgzip", "peaks.narrowPeak --genome genome.fa.gz"),
    "promoters": ("20,000 promoters from a 1.5 GB GTF", "genes.txt --annotation genes.gtf --genome genome.2bit"),
    "utrs": ("20,000 3' UTRs from the same", "genes.txt --annotation genes.gtf --genome genome.2bit --region utr3"),
}


def write_missing_inputs(folder, names):
    for name in WRITERS.keys() & names:
        if not (folder / name).exists():
            WRITERS[name](folder / name, np.random.default_rng(1))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for part in sys.argv[2:] or PARTS:
        title, arguments = PARTS[part]
        write_missing_inputs(folder, arguments.split())
        with tempfile.TemporaryDirectory() as scratch:
            words = ("import", *arguments.split(), "--project", f"{scratch}/motifs.db")
            wall, cpu, megabytes = measure_command(*words, cwd=folder)
        print_row(title, f"{wall:.1f} s", f"{cpu:.1f} s of CPU", f"{megabytes:.0f} MB")
