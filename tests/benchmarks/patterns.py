"""Speed and accuracy of the pattern and comparative methods: `python -m tests.benchmarks.patterns METHOD...`."""

import math
import sys

import numpy as np

from motiftui.algorithms.search import search
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.nulls.shuffle import shuffle_sequences
from tests.benchmarks.timing import peak_megabytes, print_row, timed
from tests.data import public_set, random_strings, sample_set
from tests.evolution import IN_CODONS, NEWICK, SPECIES, genes, promoters
from tests.families import ZINC_FINGER, zinc_fingers


def on_tree(method, rows, **values):
    sequences = SequenceSet.from_strings(rows, names=SPECIES)
    return search(method, sequences, Context(texts={"tree": NEWICK}), tree="tree", **values)


def teiresias():
    print("IBM's program is not run: its seconds were recorded on the same kind of CPU.")
    adh, dna = public_set("classic/adh.s"), SequenceSet.from_strings(random_strings(1, 20, 600))
    search("teiresias", adh)
    cases = [(adh, 3, 10, 10, 0.05), (adh, 3, 35, 7, 3.04), (dna, 4, 8, 15, 0.33), (dna, 6, 10, 5, 1.54)]
    print_row("Set", "L, W, quorum", "Patterns", "Seconds, best 10", "Seconds, all", "IBM")
    for sequences, literals, window, quorum, recorded in cases:
        values = {"literals": literals, "window": window, "quorum": quorum, "strands": "given"}
        few, result = timed(search, "teiresias", sequences, **values)
        every = timed(search, "teiresias", sequences, motifs=0, **values)[0]
        count = result.details["maximal patterns"]
        print_row(sequences.alphabet.name, f"{literals}, {window}, {quorum}", count, few, every, recorded)


def footprinter():
    on_tree("footprinter", promoters(1, 100, 0.1))
    print_row("Rate of evolution", "Losses", "Solutions", "Seconds", "Peak MB")
    for rate in (0, 0.1, 1):
        for losses in (False, True):
            seconds, result = timed(
                on_tree, "footprinter", promoters(1, 1000, rate), width=12, mismatches=3, losses=losses
            )
            print_row(rate, losses, result.details["solutions"], seconds, round(peak_megabytes()))


def pratt():
    search("pratt", sample_set("lipocalin.fa"))
    print_row("Length", "Recovered exactly", "Slowest seconds")
    for length in (100, 300, 1000):
        sets = [
            SequenceSet.from_strings(zinc_fingers(seed, length, frequencies), PROTEIN)
            for seed in range(3)
            for frequencies in (None, sample_set("lipocalin.fa").frequencies())
        ]
        seconds, results = zip(*(timed(search, "pratt", sequences) for sequences in sets), strict=True)
        print_row(
            length, f"{sum(each.motifs[0].consensus == ZINC_FINGER for each in results)} of {len(sets)}", max(seconds)
        )


def cosmo():
    """Genes of 200 codons, over a range of constraint, codon bias and divergence."""

    def best(seed, site):
        settings = {"omega": (0.03, 0.15, 0.5)[seed % 3], "bias": seed % 5 / 2, "rate": (0.7, 1.5)[seed % 2]}
        return on_tree("cosmo", genes(seed, 200, site, 90, **settings), motifs=1).motifs[0]

    planted = [best(seed, IN_CODONS) for seed in range(30)]
    first = [motif for motif in planted if 270 - motif.width < motif.details["first column"] <= 270 + len(IN_CODONS)]
    significant = sum(motif.log10_evalue < math.log10(0.05) for motif in first)
    print_row("Planted site first; and with E < 0.05", f"{len(first)} of 30", f"{significant} of 30")
    evalues = np.array([best(seed, "").log10_evalue for seed in range(100, 200)])
    print_row(
        "No site: genes of 100 with E < 0.05; with E < 1", np.sum(evalues < math.log10(0.05)), np.sum(evalues < 0)
    )


def metameme():
    family = public_set("classic/adh.s")
    print_row("Trained on", "Held out", "Above all 10 shuffles of each", "Lowest bits", "Best shuffle's bits")
    for first, step in ((0, 2), (1, 2), (0, 3), (1, 3), (2, 3)):
        training = range(first, len(family), step)
        context = Context(motifs={"run": search("meme", family.subset(training), motifs=6).motifs})
        rest = family.subset([record for record in range(len(family)) if record not in training])
        real, chance = (
            [row["bits"] for row in search("metameme", sequences, context, run="1").details["ranking"]]
            for sequences in (rest, shuffle_sequences(rest, 7, copies=10))
        )
        print_row(len(training), len(rest), sum(bits > max(chance) for bits in real), min(real), max(chance))


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (teiresias, footprinter, pratt, cosmo, metameme)}
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]()
