"""gibbs, greedy and anneal: `python -m tests.benchmarks.profile_methods [PART]...`, where a part is a function."""

import math
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.formats.motifs.readers import read_motifs
from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.stats.comparison.similarity import align
from tests.benchmarks.timing import print_row, timed, timed_command
from tests.data import public_path, public_set, sample_set

METHODS = ("greedy", "gibbs", "anneal")
CLASSIC = {
    "crp0.s": 22, "lex0.s": 20, "INO_up800.s": 10, "rbcS.fa": 10, "Puf3p.s": 8, "Klf1.fa": 10,
    "lipocalin.s": 16, "adh.s": 16, "farntrans5.s": 12,
}  # fmt: skip


def crp():
    for method in METHODS:
        seconds, result = timed(search, method, sample_set("crp.fa"), width=22)
        print_row(method, seconds, result.motifs[0].consensus)


def planted(instances=20):
    sets = [plant(width=15, mismatches=4, sequences=20, length=600, seed=2000 + seed) for seed in range(instances)]
    for method, width in (("anneal", 15), ("anneal", None), ("gibbs", 15)):
        runs = [timed(search, method, each.records.encoded(), width=width, motifs=1) for each in sets]
        words = [result.motifs[0].consensus if method == "anneal" else _letters(result) for _, result in runs]
        found = sum(word == each.consensus for word, each in zip(words, sets, strict=True))
        print_row(method, width or "any width", f"{found} of {instances}", "slowest", max(each for each, _ in runs))


def _letters(result):
    return "".join("ACGT"[code] for code in result.motifs[0].matrix.argmax(axis=1))


def entropy():
    for name, width in CLASSIC.items():
        _at_equal_time(name, public_set(f"classic/{name}"), width)


def untuned():
    """As `entropy`, on sets that had no part in choosing anneal's schedule."""
    for name in ("dm01r", "hm01r", "hm03r", "hm15g", "hm17r", "mus03r", "mus11m", "yst01r", "yst03g", "yst09r"):
        _at_equal_time(name, public_set(f"tompa/{name}.fasta"), 12)
    for width, mismatches, alphabet in ((10, 2, DNA), (16, 5, DNA), (24, 9, DNA), (12, 8, PROTEIN), (20, 15, PROTEIN)):
        made = plant(width=width, mismatches=mismatches, sequences=30, length=300, alphabet=alphabet)
        _at_equal_time(f"({width},{mismatches}) {alphabet.name}", made.records.encoded(), width, objective="entropy")


def _at_equal_time(name, sequences, width, **options):
    """gibbs gets as many restarts as fit in anneal's time, and single letters as its background, as anneal has."""
    seconds, annealed = timed(search, "anneal", sequences, width=width, **options)
    sample = partial(timed, search, "gibbs", sequences, width=width, motifs=1, markov_order=0)
    few, more = (sample(restarts=restarts)[0] for restarts in (2, 22))
    spent, sampled = sample(restarts=max(math.ceil(2 + 20 * (seconds - few) / (more - few)), 1))
    ours, theirs = (f"{result.motifs[0].relative_entropy:.3f}" for result in (annealed, sampled))
    print_row(name, width, "anneal", ours, seconds, "gibbs", theirs, spent)


def elph():
    """Both make one update for each sequence in a pass, on one strand. Two runs cancel the start-up."""
    if not shutil.which("elph"):
        return print("elph is not on PATH")
    challenge = plant(width=15, mismatches=4, sequences=20, length=600).records.encoded()
    for name, sequences, width, passes in (("CRP", sample_set("crp.fa"), 22, 1000), ("20 x 600", challenge, 15, 300)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "set.fa")
            path.write_text("".join(f">s{index}\n{sequences.text(index)}\n" for index in range(len(sequences))))
            command = ("elph", path, f"LEN={width}", "ITERNO=1", "-p", 10**6, "-s", 1)
            short, long = (timed_command(*command, f"MAXLOOP={count}")[0] for count in (10, 10 + passes))
        theirs = passes * len(sequences) / (long - short)
        options = {"width": width, "motifs": 1, "strands": "given", "restarts": 1, "plateau": 10**6}
        short, long = (timed(search, "gibbs", sequences, iterations=count, **options)[0] for count in (10, 30_010))
        ours = 30_000 * len(sequences) / (long - short)
        print_row(name, f"{ours:,.0f} updates/s", f"ELPH {theirs:,.0f}", f"{ours / theirs:.0f}x")
    return None


def large():
    sequences = public_set("large/FOXA1_all.fa.gz").subset(np.arange(5000))
    for method in METHODS:
        seconds, result = timed(search, method, sequences)
        print_row(method, f"5,000 x {sequences.shape.longest}", seconds, result.motifs[0].consensus)


def peaks():
    """The first motif's similarity to each factor's JASPAR matrix, on defaults."""
    known = {motif.id: motif for motif in read_motifs(public_path("chipseq/expected.jaspar"))}
    rows = [line.split("\t") for line in public_path("chipseq/expected.tsv").read_text().splitlines()[1:]]
    for name, _, identifier in sorted(rows):
        cells = []
        for method in METHODS:
            seconds, result = timed(search, method, public_set(f"chipseq/{name}.fa.gz"))
            similarity = align(result.motifs[0].matrix, known[identifier].matrix, True).similarity
            cells += [method, result.motifs[0].consensus, similarity, seconds]
        print_row(name, *cells)


if __name__ == "__main__":
    challenge = plant(width=15, mismatches=4, sequences=8, length=60).records.encoded()
    for method in METHODS:  # loads the kernels
        search(method, challenge, width=15)
    for name in sys.argv[1:] or ("crp", "planted", "entropy", "untuned", "elph", "large", "peaks"):
        globals()[name]()
