"""How often discover reports anything in sets that have no motif, and how often it finds a planted one.

    python -m tests.benchmarks.calibration.discover PART [--sets N] [--planted N] [--count N] [--length N] [--seed N]

PART is nulls, controls, genome, shuffled or power.
"""

import argparse

import numpy as np

from motiftui.algorithms.search import search
from motiftui.model.alphabet import DNA
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.artefacts import COMPOSITION
from motiftui.stats.nulls.shuffle import shuffle_sequences
from motiftui.stats.significance import is_significant
from tests import nulls
from tests.benchmarks.calibration.methods import GENOMES, genome_windows, holds_word
from tests.benchmarks.timing import print_row
from tests.data import public_set

WORD, SHARE = "TGACCGTCATGC", 0.1
# The targets' generator and the controls', with the controls' length as a share of the targets'.
CONTROLLED = {
    "clean": (nulls.clean, nulls.clean, 1),
    "shorter": (nulls.clean, nulls.clean, 0.5),
    "masked": (nulls.clean, nulls.masked, 1),
    "masked targets": (nulls.masked, nulls.clean, 1),
    "other GC": (nulls.clean, nulls.mixed_gc, 1),
    "copies": (nulls.overlaps, nulls.copies, 1),
}


def find_significant(sequences, control=None, **values):
    """A difference of composition from a given control is true wherever it is reported here, so it is left out."""
    motifs = search("discover", sequences, Context(sets={"control": control} if control else {}), **values).motifs
    differences = [motif for motif in motifs if "composition" in motif.details and motif.score.flag == COMPOSITION]
    return [motif for motif in motifs if is_significant(motif.log10_evalue) and motif not in differences]


def report(name, make_sets, options):
    """`make_sets` takes a seed and a word to plant, and gives the targets and any controls."""
    false = sum(bool(find_significant(*make_sets(seed, ""), motifs=1)) for seed in options.seeds)
    planted = options.seeds[: options.planted]
    found = sum(
        any(holds_word(motif, WORD) for motif in find_significant(*make_sets(seed, WORD), motifs=1)) for seed in planted
    )
    print_row(name, f"{false}/{options.sets}", f"{found}/{len(planted)}")


def report_nulls(options):
    for generator in nulls.DNA_NULLS:

        def make_sets(seed, word, generator=generator):
            return [nulls.null_set(generator, seed, options.count, options.length, word, SHARE)]

        report(generator.__name__, make_sets, options)


def report_controls(options):
    for name, (of_targets, of_controls, share) in CONTROLLED.items():

        def make_sets(seed, word, of_targets=of_targets, of_controls=of_controls, share=share):
            targets = nulls.null_set(of_targets, seed, options.count, options.length, word, 2 * SHARE)
            return targets, nulls.null_set(of_controls, seed + 10**6, 2 * options.count, int(share * options.length))

        report(name, make_sets, options)


def report_genome(options):
    for name in GENOMES:
        report(
            name,
            lambda seed, word, name=name: [genome_windows(name, seed, options.count, options.length, word)],
            options,
        )


def report_shuffled(options):
    """Shuffled peaks keep each peak's own letter pairs, which no one Markov chain describes."""
    for name in ("FOXA1", "SP1"):
        peaks = public_set(f"chipseq/{name}.fa.gz")

        def make_sets(seed, word, peaks=peaks):
            rng = np.random.default_rng(seed)
            shuffled = shuffle_sequences(peaks.subset(rng.choice(len(peaks), options.count, replace=False)), seed)
            return [SequenceSet.from_strings(nulls.plant(rng, map(shuffled.text, range(options.count)), word, SHARE))]

        report(name, make_sets, options)


def report_power(options):
    """The word is in 5% of the sequences (8 at least) with a letter in ten drawn afresh, or in 20 exactly."""
    print_row("Sequences", "In 5% of them", "log10 E", "In 20 of them", "log10 E")
    for count in (50, 100, 199, 200, 499, 500, 1000, 5000, 20_000, 50_000):
        cells = []
        for sites, rate in ((max(count // 20, 8), 0.1), (20, 0)):
            evalues = []
            for seed in options.seeds[: options.planted]:
                rng = np.random.default_rng(seed)
                texts = nulls.clean(rng, count, options.length)
                for index in range(sites):
                    site = nulls.mutate(rng, WORD, rate)
                    texts[index] = nulls.overwrite(
                        rng, texts[index], site if index % 2 else DNA.reverse_complement(site)
                    )
                motifs = find_significant(SequenceSet.from_strings(texts), motifs=1)
                evalues += [motif.log10_evalue for motif in motifs if holds_word(motif, WORD)]
            cells += [f"{len(evalues)}/{options.planted}", round(float(np.median(evalues or [0])), 1)]
        print_row(count, *cells)


PARTS = {
    "nulls": report_nulls,
    "controls": report_controls,
    "genome": report_genome,
    "shuffled": report_shuffled,
    "power": report_power,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=PARTS)
    for flag, default in (("sets", 10), ("planted", 3), ("count", 300), ("length", 100), ("seed", 1)):
        parser.add_argument(f"--{flag}", type=int, default=default)
    options = parser.parse_args()
    options.seeds = range(options.seed, options.seed + options.sets)
    if options.part != "power":
        print_row("Kind of set", "With a false motif", "With the planted one found")
    PARTS[options.part](options)
