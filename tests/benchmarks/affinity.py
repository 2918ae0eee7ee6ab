"""affinity's accuracy and speed. Name the parts to run: arrays, chip, clip, reporters, selex, scale, or lsgkm.

lsgkm needs LS-GKM's gkmtrain and gkmpredict on the PATH, and takes minutes for each set; `lsgkm:MYC` runs one. Any
part takes sets in that way.
"""

import re
import shutil
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import aslinearoperator, lsqr

from motiftui.algorithms.affinity.model.binding import BindingModel
from motiftui.algorithms.search import search
from motiftui.formats.sequences.records import read_records
from motiftui.model.alphabet import DNA
from motiftui.model.motif import best_letters
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.enrichment import optimize_thresholds
from motiftui.stats.nulls.shuffle import shuffle_sequences
from tests.benchmarks.timing import peak_megabytes, print_row, timed, timed_command
from tests.data import public_path, public_set

ARRAY_WORDS = {
    "Cebpb": "TT[AG]CG[CT]AA",
    "Esr1": "AGGTCA",
    "Foxo1": "GTAAACA",
    "Junb": "TGA[CG]TCA",
    "Sp1": "GGGCGG",
    "Tcf3": "CA[CG]CTG",
}
SELEX = {"GATA3": (2, "GATAA"), "ALX4": (2, "TAAT[CT].[AG]ATTA"), "CTCF": (4, "AG[AG][GT]GGC")}
FACTORS = ["FOXA1", "GABPA", "MYC", "REST", "SP1", "SRF"]
PROTEINS = ["PUM2", "ELAVL1", "SRSF1", "TDP43", "HNRNPC", "FUS"]
REPORTERS = {"CRX": "CRX_retina_MPRA", "leaf": "plant_promoters_leaf"}


def train(sequences, control=None, **values):
    """CPU seconds on one thread, the result and its model."""
    start = time.process_time()
    result = search("affinity", sequences, Context(sets={"control": control} if control else {}), **values)
    return time.process_time() - start, result, BindingModel.from_arrays(result.model)


def predict(model, sequences):
    return model.predict(sequences, Context())


def auroc(targets, controls):
    return float(optimize_thresholds(targets[None].astype(np.float32), controls[None].astype(np.float32)).auroc[0])


def pearson(first, second):
    return float(np.corrcoef(first, second)[0, 1])


def has_word(motif, word):
    letters = best_letters(motif.matrix, DNA)
    return bool(re.search(word, f"{letters} {DNA.reverse_complement(letters)}"))


def split_peaks(name):
    """The odd peaks, the even ones, and a shuffle of the even ones."""
    peaks = public_set(f"chipseq/{name}.fa.gz")
    odd, even = (peaks.subset(range(first, len(peaks), 2)) for first in (0, 1))
    return odd, even, shuffle_sequences(even, 7)


def arrays(names=ARRAY_WORDS):
    print_row("Factor", "Pearson, HK to ME", "First motif", "Known word", "CPU s")
    figures = []
    for name in names:
        seconds, result, model = train(public_set(f"pbm/{name}.HK.tsv.gz"))
        other, first = public_set(f"pbm/{name}.ME.tsv.gz"), result.motifs[0]
        figures.append(pearson(predict(model, other), other.scores))
        print_row(name, figures[-1], first.consensus, has_word(first, ARRAY_WORDS[name]), seconds)
    print_row("Mean", float(np.mean(figures)))


def chip(names=FACTORS):
    print_row("Factor", "AUROC", "First motif", "CPU s")
    figures = []
    for name in names:
        odd, even, shuffles = split_peaks(name)
        seconds, result, model = train(odd)
        figures.append(auroc(predict(model, even), predict(model, shuffles)))
        print_row(name, figures[-1], result.motifs[0].consensus, seconds)
    print_row("Mean", float(np.mean(figures)))


def clip(names=PROTEINS):
    print_row("Protein", "AUROC", "First motif", "CPU s")
    for name in names:
        parts = ("train_pos", "train_neg", "test_pos", "test_neg")
        targets, controls, *tests = (public_set(f"clip/{name}.{part}.fa.gz") for part in parts)
        seconds, result, model = train(targets, controls, strands="given")
        first = result.motifs[0].consensus if result.motifs else "none"
        print_row(name, auroc(*(predict(model, each) for each in tests)), first, seconds)


def count_kmers(sequences, sizes):
    """Of sequences of one length."""
    codes, blocks, first = sequences.codes.reshape(len(sequences), -1).clip(0, 3), [], 0
    for size in sizes:
        blocks.append(first + np.lib.stride_tricks.sliding_window_view(codes, size, axis=1) @ 4 ** np.arange(size))
        first += 4**size
    columns = np.hstack(blocks)
    rows = np.arange(len(columns)).repeat(columns.shape[1])
    return csr_array((np.ones(columns.size), (rows, columns.ravel())), (len(columns), first))


def reporters(names=REPORTERS):
    print_row("Set", "Pearson", "Ridge on 3- to 6-mers, at its best", "Motifs", "CPU s")
    for name in names:
        whole = read_records(public_path(f"activity/{REPORTERS[name]}.tsv.gz")).encoded()
        is_test = np.arange(len(whole)) % 5 == 4
        training, test = whole.subset(np.flatnonzero(~is_test)), whole.subset(np.flatnonzero(is_test))
        seconds, result, model = train(training)
        counts, test_counts = (count_kmers(each, range(3, 7)) for each in (training, test))
        ones, means = np.ones((len(training), 1)), counts.mean(axis=0)[None]
        centred = aslinearoperator(counts) - aslinearoperator(ones) @ aslinearoperator(means)
        fits = (
            lsqr(centred, training.scores - training.scores.mean(), alpha**0.5)[0] for alpha in (300, 1e3, 3e3, 1e4)
        )
        ridge = max(pearson(test_counts @ weights, test.scores) for weights in fits)
        motifs = " ".join(motif.consensus for motif in result.motifs)
        print_row(name, pearson(predict(model, test), test.scores), ridge, motifs, seconds)


def selex(names=SELEX):
    print_row("Factor", "Held-out AUROC", "First motif", "Known word", "CPU s")
    for name in names:
        cycle, word = SELEX[name]
        seconds, result, _ = train(*(public_set(f"selex/{name}.cycle{each}.fa.gz") for each in (cycle, 0)))
        first = result.motifs[0]
        print_row(
            name, result.details["held_out"]["steps"][-1]["auroc"], first.consensus, has_word(first, word), seconds
        )


def random_set(count, seed):
    """100-letter sequences whose scores rest on a planted word and on many 6-mers, so that the model has both terms."""
    rng = np.random.default_rng(seed)
    codes, has_site = rng.integers(4, size=(count, 100), dtype=np.uint8), rng.random(count) < 0.3
    codes[np.flatnonzero(has_site)[:, None], rng.integers(90, size=(has_site.sum(), 1)) + range(7)] = [
        3,
        2,
        0,
        1,
        3,
        1,
        0,
    ]
    scores, weights = 2.0 * has_site + rng.normal(size=count), rng.normal(0, 0.1, 4**6)
    for start in range(95):
        scores += weights[codes[:, start : start + 6] @ 4 ** np.arange(6)]
    names = [str(number) for number in range(count)]
    return replace(SequenceSet(DNA, codes.ravel(), 100 * np.arange(count + 1), names), scores=scores)


def scale(names=("500000",)):
    seconds, result, model = train(random_set(int(names[0]), 1))
    print_row(f"Train on {int(names[0]):,}", f"{seconds:.1f} CPU s", f"{peak_megabytes():.0f} MB at peak")
    print_row("Terms", len(result.motifs), *result.details["held_out"]["terms"])
    print_row("Predict 1,000,000", f"{timed(predict, model, random_set(1_000_000, 2))[0]:.1f} s")


def lsgkm(names=FACTORS):
    """Both on one thread and on defaults. LS-GKM trains against one shuffle of each peak."""
    if not shutil.which("gkmtrain"):
        sys.exit("gkmtrain is not on the PATH.")
    print_row("Factor", "AUROC", "LS-GKM", "Train s", "LS-GKM", "Ratio", "Predict s", "LS-GKM", "Ratio")
    for name in names:
        odd, even, shuffles = split_peaks(name)
        ours, (_, _, model) = timed(train, odd)
        ours_predict, scores = timed(lambda: [predict(model, each) for each in (even, shuffles)])  # noqa: B023
        with tempfile.TemporaryDirectory() as temporary:
            files = {"pos": [odd], "neg": [shuffle_sequences(odd, 1)], "test": [even, shuffles]}
            for stem, sets in files.items():
                texts = [each.text(index) for each in sets for index in range(len(each))]
                Path(temporary, stem).write_text("".join(f">{number}\n{text}\n" for number, text in enumerate(texts)))
            theirs, _ = timed_command("gkmtrain", "pos", "neg", "gkm", cwd=temporary)
            theirs_predict, _ = timed_command("gkmpredict", "test", "gkm.model.txt", "scores", cwd=temporary)
            their_scores = np.split(np.loadtxt(Path(temporary, "scores"), usecols=1), 2)
        speeds = ours, theirs, theirs / ours, ours_predict, theirs_predict, theirs_predict / ours_predict
        print_row(name, auroc(*scores), auroc(*their_scores), *speeds)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (arrays, chip, clip, reporters, selex, scale, lsgkm)}
    train(random_set(3000, 0))  # loads the kernels
    for argument in sys.argv[1:] or ["arrays", "chip", "clip", "reporters", "selex"]:
        name, _, chosen = argument.partition(":")
        parts[name](*[chosen.split(",")] if chosen else [])
