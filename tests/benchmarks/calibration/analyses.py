"""How often enrich, central and spacing report something in sets that have nothing, and find what is planted.

    python -m tests.benchmarks.calibration.analyses PART [KIND...] [--sets N] [--count N] [--seed N] [--share F]

PART is enrich, controls, genome, central, spacing or many. The motifs are JASPAR's vertebrates. With --share, a motif
is planted in that share of the sequences, and the sets in which it is found are counted instead.
"""

import argparse
from dataclasses import replace
from functools import cache

import numpy as np

from motiftui.analyses.enrich.run import measure_enrichment
from motiftui.analyses.spacing.run import screen_spacing
from motiftui.datasets.genome_controls import draw_gc_matched
from motiftui.datasets.groups.sampling import representatives
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.sequences.records import parse_records
from motiftui.stats.significance import LOG10_SIGNIFICANT
from tests.analyses import awkward
from tests.analyses.awkward import PARTNER, WORD, draw
from tests.analyses.direct import measure_centrality
from tests.benchmarks.timing import print_row
from tests.naive.scan import word_motif

SCREENED = 100  # second motifs, for spacing


@cache
def load_motifs():
    """The planted motif comes first."""
    return [word_motif(WORD), *jaspar_core("vertebrates")]


class LoadedGenome:
    def __init__(self, name):
        self.letters = awkward.load_genome(name)
        self.lengths = {name: len(self.letters)}

    def cut(self, windows):
        return [self.letters[start:end] for _, start, end in windows]


def against_shuffles(generator, rng, count, share):
    return measure_enrichment(load_motifs(), draw(generator, rng, count, WORD, share))


def against_controls(generators, rng, count, share):
    targets, controls = draw(generators[0], rng, count, WORD, share), draw(generators[1], rng, count)
    return measure_enrichment(load_motifs(), targets, controls)


def against_genome(generator, rng, count, share):
    targets = draw(generator, rng, count, WORD, share)
    records = parse_records("".join(f">{index}\n{targets.text(index)}\n" for index in range(count)))
    controls = draw_gc_matched(records, LoadedGenome(generator.keywords["name"]), rng.integers(2**31), fewest=3000)
    return measure_enrichment(load_motifs(), replace(targets, default_control=controls.encoded()))


def at_centre(generator, rng, count, share):
    return measure_centrality(load_motifs(), draw(generator, rng, count, WORD, share, spread=8))


def beside_lead(generator, rng, count, share):
    sequences, known = representatives(draw(generator, rng, count, f"{PARTNER}.....{WORD}", share)), load_motifs()
    lead, *others = (known[index] for index in 1 + rng.choice(len(known) - 1, SCREENED, replace=False))
    return screen_spacing(word_motif(PARTNER) if share else lead, [known[0], *others], sequences)


def among_sets(generators, rng, count, share):
    sets = [draw(generators[0], rng, count, WORD, share), *(draw(each, rng, count) for each in generators)]
    return measure_enrichment(load_motifs(), dict(zip("abc", sets, strict=True)))


PARTS = {
    "enrich": (against_shuffles, awkward.SINGLE | awkward.POSITIONAL),
    "controls": (against_controls, awkward.PAIRED | awkward.GENOMIC_PAIRED),
    "genome": (against_genome, awkward.GENOMIC),
    "central": (at_centre, awkward.SINGLE | awkward.POSITIONAL | awkward.GENOMIC),
    "spacing": (beside_lead, awkward.SINGLE | awkward.POSITIONAL | awkward.GENOMIC),
    "many": (among_sets, awkward.PAIRED | awkward.GENOMIC_PAIRED),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("kinds", nargs="*", help="parts of the names of the kinds of set; all, if none is given")
    for name, default in (("sets", 10), ("count", 1000), ("seed", 0), ("share", 0.0)):
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = parser.parse_args()
    analyse, kinds = PARTS[options.part]
    print_row("kind", f"sets of {options.sets} with a finding", "median log10 E", "least")
    for name, kind in kinds.items():
        if options.kinds and not any(each in name for each in options.kinds):
            continue
        evalues = []
        for number in range(options.sets):
            rows = analyse(kind, np.random.default_rng([options.seed, number]), options.count, options.share)
            evalues.append(min(row.log10_evalue for row in rows if not options.share or row.index == 0))
        print_row(name, sum(each < LOG10_SIGNIFICANT for each in evalues), float(np.median(evalues)), min(evalues))


if __name__ == "__main__":
    main()
