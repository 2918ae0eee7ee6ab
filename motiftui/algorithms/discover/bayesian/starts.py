"""Starting points: short and long words, words with mismatches, and motifs that are already known."""

import math
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motiftui.algorithms.common.seeds import find_seeds
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import WordWindows, distinct_words
from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.algorithms.discover.bayesian.variational import Posterior
from motiftui.algorithms.discover.shared_words import find_shared_words, longest_word
from motiftui.datasets.controls import build_controls, sample_sequences
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix, reverse_complement
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.stats.deviances import poisson_deviances

KNOWN = "JASPAR"  # begins the source of a start that is a known motif


def find_de_novo_starts(priors: Priors, seed: int, context: Context) -> list[Posterior]:
    context.report.progress(0, "counting words")
    starts = _find_word_starts(priors, seed, context) + _find_long_word_starts(priors)
    if priors.sequences.alphabet.nucleic and affords_all_starts(priors.sequences):
        context.report.progress(0.3, "words with mismatches")
        starts += _find_mismatch_starts(priors, seed, context)
    return starts


def find_known_starts(priors: Priors, seed: int, context: Context) -> list[Posterior]:
    """The JASPAR matrices with the highest sum over sequences of log(1/2 + odds of the best site / windows)."""
    share = SETTINGS.known_background_share
    known: list[tuple[ProbabilityMatrix, str]] = []
    for motif in jaspar_core():
        if motif.width not in priors.widths:
            continue
        orientations = [motif.matrix]
        if not priors.both_strands:
            orientations.append(reverse_complement(motif.matrix))
        for matrix in orientations:
            smoothed = ProbabilityMatrix((1 - share) * matrix + share * priors.background)
            known.append((smoothed, f"{KNOWN} {motif.id} {motif.name}"))
    if not known:
        return []
    weights = [WeightMatrix(np.log(matrix / priors.background)) for matrix, _ in known]  # nats
    starts, regions = [], _crop_regions(priors)
    count = scale_to_set(2 * SETTINGS.known_seeds // len(regions), priors.sequences)
    for done, (region, cropped) in enumerate(regions.items()):
        context.report.progress(done / len(regions))
        sequences = sample_sequences(cropped, SETTINGS.sample_letters, seed)
        scores = best_sites(weights, sequences, priors.both_strands, context).scores
        totals = np.logaddexp(scores - np.log(sequences.lengths * priors.strands), math.log(0.5)).sum(axis=1)
        for index in np.argsort(-totals, kind="stable")[:count]:
            matrix, name = known[index]
            starts.append(Posterior.point_mass(matrix, name, region, penalty=math.log(len(known))))
    return starts


def scale_to_set(candidates: int, sequences: SequenceSet) -> int:
    """Fewer candidates in a bigger set, where each costs more and the evidence separates them sooner."""
    effort = SETTINGS.full_effort_letters / len(sequences.codes)
    return math.ceil(candidates * min(max(effort, SETTINGS.min_effort), 1))


def affords_all_starts(sequences: SequenceSet) -> bool:
    """The costly sources look at a sample, which says too little of a set many times its size."""
    return len(sequences.codes) <= SETTINGS.max_sampled_letters


def _find_word_starts(priors: Priors, seed: int, context: Context) -> list[Posterior]:
    count, quiet = scale_to_set(SETTINGS.word_seeds, priors.sequences), Context(context.threads)
    starts = []
    for region, sequences in _crop_regions(priors).items():
        copies = int(np.clip(SETTINGS.control_letters // len(sequences.codes), 1, SETTINGS.max_shuffles))
        controls = build_controls(sequences, None, seed, min_sequences=copies * len(sequences))
        seeds = find_seeds(sequences, controls, priors.both_strands, priors.widths[-1], count, quiet)
        starts += [Posterior.point_mass(each.matrix, "word counts", region) for each in seeds]
    return starts


def _find_long_word_starts(priors: Priors) -> list[Posterior]:
    """The words that most exceed their expected count m under the null model, by k log(k / m) - k + m for k copies."""
    sequences, share = priors.sequences, SETTINGS.long_word_letter_share
    windows = len(sequences.codes) * priors.strands
    starts, longest = [], min(priors.widths[-1], longest_word(sequences.alphabet.size))
    for length in sorted({min(each, longest) for each in SETTINGS.long_word_lengths}):
        positions, counts = find_shared_words(sequences, length, priors.both_strands)
        log_chain = priors.null.log_sums[positions + length] - priors.null.log_sums[positions]
        expected = windows * np.exp(log_chain) * priors.null.weigh_alternatives(positions, length)
        surprises = poisson_deviances(counts, expected)
        for position in positions[np.argsort(-surprises, kind="stable")[: SETTINGS.long_word_seeds]]:
            word = np.eye(sequences.alphabet.size)[sequences.codes[position : position + length]]
            matrix = ProbabilityMatrix(share * word + (1 - share) * priors.background)
            starts.append(Posterior.point_mass(matrix, "long words"))
    return starts


def _find_mismatch_starts(priors: Priors, seed: int, context: Context) -> list[Posterior]:
    """The set's own words that most sequences contain with a few mismatches, as in the sample-driven method."""
    regions = _crop_regions(priors)
    samples = {region: sample_sequences(each, SETTINGS.sample_letters, seed) for region, each in regions.items()}
    count, share = scale_to_set(SETTINGS.mismatch_seeds, priors.sequences), SETTINGS.mismatch_letter_share

    def find_best_words(job: tuple[int, tuple[int, int]]) -> list[Posterior]:
        region, (width, mismatches) = job
        windows = WordWindows(samples[region], width, priors.both_strands)
        if len(windows.starts) == 0:
            return []
        max_words = SETTINGS.mismatch_comparisons // len(windows.codes)
        starts = np.random.default_rng(seed).permutation(windows.starts)[:max_words]
        words = distinct_words(sliding_window_view(windows.codes, width)[starts], priors.both_strands)
        best = words[np.argsort(WordScorer(windows, mismatches).log10_evalues(words), kind="stable")[:count]]
        matrices = share * np.eye(4)[best] + (1 - share) * priors.background
        return [Posterior.point_mass(matrix, "words with mismatches", region) for matrix in matrices]

    jobs = product(regions, SETTINGS.mismatch_shapes)
    return [start for found in context.map(find_best_words, jobs) for start in found]


def _crop_regions(priors: Priors) -> dict[int, SequenceSet]:
    """By its index, the widest region at each anchor. Refinement may move a start to a narrower one."""
    widest = {region.anchor: index for index, region in enumerate(priors.regions)}
    return {index: priors.regions[index].crop(priors.sequences) for index in widest.values()}
