"""Scanning E. coli beside FIMO (as pymemesuite), memelite and lightmotif; and the analyses on 5,000 peaks."""

import io
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from motiftui.analyses.enrich.run import measure_enrichment
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.sequences.stream import FastaChunks
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.matrices.finder import site_weights
from tests.analyses.direct import measure_centrality, measure_spacing
from tests.benchmarks.identify import fastest
from tests.benchmarks.timing import peak_megabytes, print_row, timed
from tests.data import public_set
from tests.scanning.direct import scan, scan_pattern

UNIFORM = np.full(4, 0.25)


def three_motifs():
    return [next(motif for motif in jaspar_core("vertebrates") if motif.width == width) for width in (10, 12, 15)]


def fimo(motifs, genome):
    """Seconds, each motif's p-values by start and strand, and the background, which FIMO chooses."""
    from pymemesuite.common import MotifFile, Sequence
    from pymemesuite.fimo import FIMO

    text = "MEME version 4\n\nALPHABET= ACGT\n\nstrands: + -\n\n"
    for motif in motifs:
        text += f"MOTIF {motif.id}\n"
        text += f"letter-probability matrix: alength= 4 w= {motif.width} nsites= {motif.source_sites} E= 0\n"
        text += "".join(" ".join(f"{value:.6f}" for value in row) + "\n" for row in motif.matrix) + "\n"
    sequences = [Sequence(genome.text(0), name=b"genome")]
    with MotifFile(io.BytesIO(text.encode()), symmetrical=True) as file:
        seconds, found = timed(
            lambda: [FIMO().score_motif(each, sequences, file.background) for each in iter(file.read, None)]
        )
        background = np.array(list(file.background.frequencies))
    pvalues = [
        {(min(site.start, site.stop) - 1, int(f"{site.strand}1")): site.pvalue for site in each.matched_elements}
        for each in found
    ]
    return seconds, pvalues, background


def memelite(motifs, genome):
    from memelite import fimo

    one_hot = (genome.codes == np.arange(4)[:, None]).astype(np.int8)[None]
    return fastest(3, fimo, {motif.id: motif.matrix.T for motif in motifs}, one_hot)


def lightmotif(motifs, genome):
    import lightmotif

    def run(striped):
        for motif in motifs:
            matrix = lightmotif.ScoringMatrix(dict(zip("ACGT", site_weights(motif, UNIFORM).T.tolist(), strict=True)))
            threshold = matrix.score(1e-4)
            for each in (matrix, matrix.reverse_complement()):
                list(lightmotif.scan(each, striped, threshold=threshold))

    return fastest(3, run, lightmotif.stripe(genome.text(0)))


def speed():
    """Set NUMBA_NUM_THREADS=1 to hold memelite to one core."""
    genome = public_set("genome/ecoli_K12.fa.gz")
    for motifs in (three_motifs(), jaspar_core("vertebrates")[::10][:100]):
        label = f"{len(motifs)} motifs"
        print_row(label, "motiftui", fastest(3, scan, motifs, genome, background=UNIFORM))
        for peer in (memelite, lightmotif):
            print_row(label, peer.__name__, peer(motifs, genome) if find_spec(peer.__name__) else "absent")
    print_row("3 motifs", "FIMO", fimo(three_motifs(), genome)[0] if find_spec("pymemesuite") else "absent")
    for text, options in [
        ("TTGAT-N4-ATCAA", {"mismatches": 1}),
        ("TTGACA-N(15,19)-TATAAT", {}),
        ("TTGATCTAGATCAA", {"edits": 2}),
    ]:
        print_row(f"{text} {options}", "motiftui", fastest(2, scan_pattern, text, genome, **options))


def agreement():
    genome, motifs = public_set("genome/ecoli_K12.fa.gz"), three_motifs() + jaspar_core("vertebrates")[5::150]
    _, pvalues, background = fimo(motifs, genome)
    for motif, hits, theirs in zip(motifs, scan(motifs, genome, background=background), pvalues, strict=True):
        ours = dict(zip(hits.sites[["start", "strand"]].tolist(), 10 ** hits.sites["log10_pvalue"], strict=True))
        shared = ours.keys() & theirs.keys()
        gaps = [abs(ours[site] / theirs[site] - 1) for site in shared] or [0.0]
        lone = min(((ours | theirs)[site] for site in ours.keys() ^ theirs.keys()), default="none")
        print_row(
            motif.name, motif.width, len(ours), len(theirs), len(shared), float(np.median(gaps)), float(max(gaps)), lone
        )


def hit_rates():
    codes = np.random.default_rng(1).choice(4, 5_000_000, p=[0.4, 0.1, 0.1, 0.4]).astype(np.uint8)
    motifs = [motif for motif in jaspar_core() if motif.width >= 12][::8]
    sequences = SequenceSet(motifs[0].alphabet, codes, np.array([0, len(codes)]), ["random"])
    found = scan(motifs, sequences, background=sequences.frequencies())
    print_row(
        f"Sites over expected, {len(motifs)} motifs", *np.quantile([len(each) / 1000 for each in found], [0, 0.5, 1])
    )


def stream():
    line = np.frombuffer(b"ACGT", np.uint8)[np.random.default_rng(1).integers(0, 4, (500_000, 61), np.uint8)]
    line[:, 60] = ord("\n")
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "genome.fa").open("wb") as file:
            file.write(b">chr1\n")
            for _ in range(10):
                file.write(line.data)
        scan(three_motifs(), SequenceSet.from_strings(["ACGT" * 9]))
        seconds, found = timed(scan, three_motifs(), FastaChunks(file.name))
    print_row("300 Mb from a file", seconds, f"{sum(map(len, found))} sites", f"{peak_megabytes():.0f} MB")


def analyses():
    peaks, motifs = public_set("chipseq/FOXA1.fa.gz"), jaspar_core()
    for analyse in (measure_enrichment, measure_centrality):
        analyse(motifs[:2], peaks)
        seconds, found = timed(analyse, motifs, peaks)
        print_row(
            f"{analyse.__name__}, {len(motifs)} motifs, {peaks.shape.total_length} letters",
            seconds,
            [each.name for each in found[:5]],
        )
    print_row("spacing", fastest(2, measure_spacing, motifs[found[0].index], motifs[0], peaks))


if __name__ == "__main__":
    for name in sys.argv[1:] or ["speed"]:
        {each.__name__: each for each in (speed, agreement, hit_rates, stream, analyses)}[name]()
