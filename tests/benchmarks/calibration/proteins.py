"""How often discover reports anything in proteins and peptides that have no motif, and finds a planted one.

    python -m tests.benchmarks.calibration.proteins PART [--sets N] [--count N] [--seed N]

PART is nulls, planted or sizes. A flagged domain is no false finding in a set that holds homologues.
"""

import argparse

from motiftui.algorithms.search import search
from motiftui.stats.artefacts import SHARED_DOMAIN
from motiftui.stats.significance import is_significant
from tests import protein_sets as sets
from tests.benchmarks.timing import print_row

KINDS = (*sets.PROTEIN_NULLS, *sets.PEPTIDE_NULLS)
PEPTIDES_FOR_A_PROTEIN = 10


def find(generator, seed, count, *words, **options):
    motifs = search("discover", sets.protein_set(generator, seed, count, *words, **options), motifs=2).motifs
    has_homologues = generator in (sets.families, sets.domains)
    found = [motif for motif in motifs if is_significant(motif.log10_evalue)]
    return [motif.consensus for motif in found if not (has_homologues and motif.score.flag == SHARED_DOMAIN)]


def scale(generator, count):
    return count * PEPTIDES_FOR_A_PROTEIN if generator in sets.PEPTIDE_NULLS else count


def nulls(seeds, count):
    print_row("Kind", "Sets with anything significant")
    for kind in KINDS:
        print_row(kind.__name__, f"{sum(bool(find(kind, seed, scale(kind, count))) for seed in seeds)}/{len(seeds)}")


def planted(seeds, count):
    """In a third of the proteins, or at one place in a tenth of the peptides."""
    print_row("Kind", "Sets with the motif found")
    for kind in KINDS:
        word, options = (
            ("RRxS", {"share": 0.1, "at": 4}) if kind in sets.PEPTIDE_NULLS else ("WxDCxM", {"share": 1 / 3})
        )
        found = sum(
            any(word in each for each in find(kind, seed, scale(kind, count), word, **options)) for seed in seeds
        )
        print_row(kind.__name__, f"{found}/{len(seeds)}")


def sizes(seeds, _):
    """About twenty sites of one word, or one in every protein where those are fewer."""
    print_row("Proteins", "Found")
    for count in (10, 50, 200, 500, 5000, 50_000):
        print_row(count, *find(sets.clean, seeds[0], count, "WHDCKMYPF", share=20 / count, length=200))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (nulls, planted, sizes)}
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=parts)
    parser.add_argument("--sets", type=int, default=20)
    parser.add_argument("--count", type=int, default=24)
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()
    parts[arguments.part](range(arguments.seed, arguments.seed + arguments.sets), arguments.count)
