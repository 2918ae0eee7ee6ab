"""discover on public data: `python -m tests.benchmarks.discover [chipseq] [clip] [selex] [tompa] [speed] [million]`."""

import shutil
import sys
import tempfile

import numpy as np

from motiftui.algorithms.discover.ranking import is_significant
from motiftui.algorithms.search import search
from motiftui.formats.motifs.readers import read_motifs
from motiftui.model.alphabet import DNA
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.model.sites import make_sites
from motiftui.runtime.context import Context
from motiftui.scanning.windows import find_best_windows
from motiftui.stats.comparison.accuracy import Accuracy, evaluate
from motiftui.stats.comparison.similarity import align
from motiftui.stats.enrichment import optimize_thresholds
from motiftui.stats.nulls.shuffle import shuffle_sequences
from tests.benchmarks.timing import peak_megabytes, print_row, timed, timed_command
from tests.data import PUBLIC, public_set

# The better AUROC of STREME 5.4.1 and HOMER, as recorded with the same split and scoring.
PEER_AUROC = {
    "CTCF": 0.957, "FOXA1": 0.950, "GABPA": 0.894, "MYC": 0.715, "POU5F1": 0.910, "REST": 0.812,
    "SP1": 0.666, "SRF": 0.734, "TP73": 0.891, "USF1": 0.982, "YY1": 0.934, "ZNF143": 0.713,
}  # fmt: skip
# STREME 5.4.1's, likewise. FUS has no known word, and is left out of the mean.
CLIP_PEER_AUROC = {"PUM2": 0.919, "ELAVL1": 0.865, "SRSF1": 0.775, "TDP43": 0.863, "HNRNPC": 0.923, "FUS": 0.829}
SELEX = {"GATA3": (2, "GATAA"), "ALX4": (2, "TAATYNRATTA"), "CTCF": (4, "AGRKGGCR")}  # cycle; model-labelled word


def measure_auroc(motif, targets, controls, both_strands):
    weights = np.log2((motif.matrix + 0.002) / 0.252)
    scores = (find_best_windows(weights, each, both_strands).score[None] for each in (targets, controls))
    return optimize_thresholds(*scores).auroc[0]


def chipseq(seed=1):
    """Train on the odd peaks; score the even ones against a dinucleotide shuffle."""
    known = {
        motif.name.upper().split(":")[0]: motif.matrix for motif in read_motifs(PUBLIC / "chipseq/expected.jaspar")
    }
    print_row("Set", "AUROC", "Better peer", "Match to JASPAR", "First motif")
    figures = []
    for name, peer in PEER_AUROC.items():
        peaks = public_set(f"chipseq/{name}.fa.gz")
        training, testing = (peaks.subset(np.arange(first, len(peaks), 2)) for first in (0, 1))
        motif = search("discover", training, motifs=3, seed=seed).motifs[0]
        auroc = measure_auroc(motif, testing, shuffle_sequences(testing, 1), True)
        match = align(motif.matrix, known[name], True).similarity
        figures.append((auroc, peer, match >= 0.75))
        print_row(name, auroc, peer, match, motif.consensus)
    means = np.mean(figures, axis=0)
    print_row("Mean; matches", *means[:2], round(means[2] * len(figures)), "")


def clip():
    """Train and test against real controls; the test scans the given strand."""
    print_row("Protein", "AUROC", "STREME", "First finding", "Flag")
    aurocs = []
    for name, peer in CLIP_PEER_AUROC.items():
        parts = ("train_pos", "train_neg", "test_pos", "test_neg")
        targets, controls, *testing = (public_set(f"clip/{name}.{part}.fa.gz") for part in parts)
        motif = search("discover", targets, Context(sets={"control": controls}), motifs=3).motifs[0]
        aurocs.append(measure_auroc(motif, *testing, False))
        print_row(name, aurocs[-1], peer, motif.consensus, motif.score.flag)
    print_row("Mean of five", np.mean(aurocs[:5]), np.mean(list(CLIP_PEER_AUROC.values())[:5]), "", "")


def selex():
    print_row("Factor", "Known word", "First motif, against cycle 0")
    for name, (cycle, word) in SELEX.items():
        targets, controls = (public_set(f"selex/{name}.cycle{each}.fa.gz") for each in (cycle, 0))
        print_row(name, word, search("discover", targets, Context(sets={"control": controls})).motifs[0].consensus)


def tompa_sets():
    blocks = [block.split() for block in (PUBLIC / "tompa/answers.txt").read_text().split(">data set")[1:]]
    answers = {words[0]: [row.split(",") for row in words[2:]] for words in blocks}
    for path in sorted((PUBLIC / "tompa").glob("*.fasta")):
        sequences = public_set(f"tompa/{path.name}")
        rows = np.array([(row[0], row[1], row[3]) for row in answers[path.stem[:-1]]], int).reshape(-1, 3)
        lengths = sequences.lengths[rows[:, 0]]
        starts = lengths + rows[:, 1]
        yield path.stem, sequences, make_sites(rows[:, 0], starts, np.minimum(starts + rows[:, 2], lengths))


def tompa():
    """The first motif's sites, pooled over all sets. Few sets decide the figure, so it varies with the seed."""
    print_row("JASPAR", "Sites counted", "Correlation", "Precision", "Recall")
    for known in (True, False):
        totals = {"all": Accuracy(), "significant only": Accuracy()}
        for _, sequences, truth in tompa_sets():
            motifs = search("discover", sequences, motifs=1, known=known).motifs
            motifs = [motif for motif in motifs if motif.log10_evalue is not None]  # a long repeat is no prediction
            for name, kept in zip(totals, (motifs, list(filter(is_significant, motifs))), strict=True):
                totals[name] += evaluate(kept[0].sites if kept else make_sites(), truth, sequences.lengths)
        for name, total in totals.items():
            print_row(known, name, total.correlation, total.precision, total.recall)


def speed():
    print_row("Peaks", "Seconds", "STREME", "Peak MB")
    search("discover", public_set("chipseq/CTCF.fa.gz"), motifs=1)
    for name in ("chipseq/FOXA1.fa.gz", "large/FOXA1_all.fa.gz"):
        peaks = public_set(name)
        seconds, _ = timed(search, "discover", peaks, motifs=3, threads=1)
        print_row(
            len(peaks), seconds, streme_seconds(peaks) if len(peaks) <= 5000 else "too slow", round(peak_megabytes())
        )


def streme_seconds(peaks):
    if not shutil.which("streme"):
        return "not on PATH"
    with tempfile.NamedTemporaryFile("w", suffix=".fa") as file:
        file.writelines(f">{index}\n{peaks.text(index)}\n" for index in range(len(peaks)))
        file.flush()
        return timed_command("streme", "--p", file.name, "--dna", "--nmotifs", 3, "--text")[0]


def million():
    """Random sequences of 100 letters; three words are each in a fifth of them, with a letter in ten changed."""
    rng, count = np.random.default_rng(1), 1_000_000
    codes = rng.integers(0, 4, (count, 100), np.uint8)
    for start, word in zip((10, 40, 70), ("TGTTTACTTA", "CCACTAGGTGGC", "GATGACTCATC"), strict=True):
        rows = np.flatnonzero(rng.random(count) < 0.2)
        for column, code in enumerate(word.encode().translate(DNA.encoding())):
            codes[rows[rng.random(len(rows)) > 0.13], start + column] = code
    sequences = SequenceSet(DNA, codes.ravel(), offsets_of(np.full(count, 100)), list(map(str, range(count))))
    seconds, result = timed(search, "discover", sequences, threads=2)
    print_row("A million sequences", seconds, round(peak_megabytes()), [motif.consensus for motif in result.motifs])


if __name__ == "__main__":
    for benchmark in (chipseq, clip, selex, tompa, speed, million):
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            benchmark()
