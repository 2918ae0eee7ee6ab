"""How often each method reports a motif in sets that have none, and how often it finds a planted one.

    python -m tests.benchmarks.calibration.methods PART [ALGORITHM...] [--sets N] [--count N] [--length N] [--seed N]

PART is nulls, planted, genome or scores.
"""

import argparse
from dataclasses import replace
from functools import cache

import numpy as np

from motiftui.algorithms.common.scoring.score import score_motifs
from motiftui.algorithms.search import search
from motiftui.datasets.genome_controls import draw_gc_matched
from motiftui.formats.sequences.records import read_records
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.motif import best_letters
from motiftui.model.sets.records import Origin, Records
from motiftui.stats.significance import is_significant
from tests import nulls
from tests.benchmarks.timing import print_row
from tests.data import public_path

WORD, PEPTIDE, SHARE = "TGACCGTCATGC", "WHDCKMYPF", 0.5
GENERATORS = (*nulls.DNA_NULLS, nulls.homologues)
GENOMES = ("human/hg19.chr20.fa.gz", "genome/ecoli_K12.fa.gz")


def significant_motifs(algorithm, sequences, **values):
    return [motif for motif in search(algorithm, sequences, **values).motifs if is_significant(motif.log10_evalue)]


def holds_word(motif, word):
    """Whether the motif's likeliest letters share six in a row with the word."""
    letters = best_letters(motif.matrix, motif.alphabet)
    forms = [letters, DNA.reverse_complement(letters)] if motif.alphabet.nucleic else [letters]
    return any(word[start : start + 6] in form for form in forms for start in range(len(word) - 5))


def count_sets(algorithm, sets, word=""):
    """The sets with a significant motif, which must be the `word` if one is given. A refusal counts as none."""
    count = 0
    for sequences in sets:
        try:
            motifs = significant_motifs(algorithm, sequences)
        except InputError:
            continue
        count += any(holds_word(motif, word) for motif in motifs) if word else bool(motifs)
    return count


def report_generated(options, planted):
    print_row("method", *(generator.__name__ for generator in GENERATORS))
    for algorithm in options.algorithms:
        cells = []
        for generator in GENERATORS:
            word = (PEPTIDE if generator is nulls.homologues else WORD) if planted else ""
            sets = (
                nulls.null_set(generator, seed, options.count, options.length, word, SHARE) for seed in options.seeds
            )
            cells.append(f"{count_sets(algorithm, sets, word)}/{options.sets}")
        print_row(algorithm, *cells)


class LoadedGenome:
    def __init__(self, name):
        self.letters = read_records(public_path(name)).letters[0].upper()
        self.lengths = {"chromosome": len(self.letters)}

    def cut(self, windows):
        return [self.letters[start:end] for _, start, end in windows]


load_genome = cache(LoadedGenome)


def genome_windows(name, seed, count, length, word=""):
    """Random windows, with the matched control that importing them as peaks gives."""
    genome, rng = load_genome(name), np.random.default_rng(seed)
    starts = rng.integers(len(genome.letters) - length, size=2 * count).tolist()
    starts = [start for start in starts if b"N" not in genome.letters[start : start + length]][:count]
    texts = nulls.plant(rng, [genome.letters[start : start + length].decode() for start in starts], word, SHARE)
    origins = [Origin("chromosome", start) for start in starts]
    records = Records(DNA, list(map(str, starts)), [""] * count, [text.encode() for text in texts], origins=origins)
    return replace(records, default_control=draw_gc_matched(records, genome, seed, fewest=3000)).encoded()


def report_genome(options):
    print_row("method", "genome", "null", "planted")
    for name in GENOMES:
        sets = {
            word: [genome_windows(name, seed, options.count, options.length, word) for seed in options.seeds]
            for word in ("", WORD)
        }
        for algorithm in options.algorithms:
            print_row(
                algorithm, name, *(f"{count_sets(algorithm, each, word)}/{options.sets}" for word, each in sets.items())
            )


def first_scores(algorithm, seeds, count, length, word=""):
    """The best motif's score in each clean set in which there is one."""
    scores = []
    for seed in seeds:
        sequences = nulls.null_set(nulls.clean, seed, count, length, word, SHARE)
        scores += [motif.score for motif in score_motifs(search(algorithm, sequences).motifs, sequences)[:1]]
    return scores


def report_scores(options):
    print_row(
        "method", "noise: mean AUROC", "its standard error", "p < 0.05", "half planted: mean AUROC (0.75 is ideal)"
    )
    for algorithm in options.algorithms:
        noise, planted = (
            first_scores(algorithm, options.seeds, options.count, options.length, word) for word in ("", WORD)
        )
        aurocs = np.array([score.auroc for score in noise] or [np.nan])
        false = f"{sum(is_significant(score.log10_pvalue) for score in noise)}/{len(noise)}"
        print_row(
            algorithm,
            aurocs.mean(),
            aurocs.std() / len(aurocs) ** 0.5,
            false,
            np.mean([score.auroc for score in planted] or [np.nan]),
        )


PARTS = {
    "nulls": lambda options: report_generated(options, planted=False),
    "planted": lambda options: report_generated(options, planted=True),
    "genome": report_genome,
    "scores": report_scores,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("algorithms", nargs="*", default=["meme"])
    for flag, default in {"sets": 10, "count": 40, "length": 100, "seed": 0}.items():
        parser.add_argument(f"--{flag}", type=int, default=default)
    arguments = parser.parse_args()
    arguments.seeds = range(arguments.seed, arguments.seed + arguments.sets)
    PARTS[arguments.part](arguments)
