"""Starting points: from word counts, from other methods, and from motifs that are already known."""

import math
from contextlib import suppress
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import WordWindows, distinct_words
from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.algorithms.discover.bayesian.variational import Posterior
from motiftui.algorithms.discover.seeds import find_seeds
from motiftui.algorithms.search import search
from motiftui.datasets.controls import build_controls, sample_sequences
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.errors import InputError
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix, WeightMatrix, reverse_complement
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.scanning.best_sites import best_sites
from motiftui.stats.priors import Prior


def find_de_novo_starts(priors: Priors, seed: int, context: Context) -> list[Posterior]:
    """Among many nucleotide sequences, counts of exact words suffice, and the other sources cost most."""
    context.report.progress(0, "counting words")
    starts = _find_word_starts(priors, seed, context)
    if priors.sequences.alphabet.nucleic:
        if len(priors.sequences) >= SETTINGS.sequences_for_words_alone:
            return starts
        context.report.progress(0.1, "words with mismatches")
        starts += _find_mismatch_starts(priors, seed, context)
    return starts + _find_meme_starts(priors, seed, staged(context, "MEME", 0.4, 1))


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
            known.append((smoothed, f"JASPAR {motif.id} {motif.name}"))
    if not known:
        return []
    weights = [WeightMatrix(np.log(matrix / priors.background)) for matrix, _ in known]  # nats
    starts = []
    for position_prior, region in enumerate(_list_regions(priors.sequences)):
        context.report.progress(position_prior / 2)
        sequences = sample_sequences(region, SETTINGS.sample_letters, seed)
        scores = best_sites(weights, sequences, priors.both_strands, context).scores
        totals = np.logaddexp(scores - np.log(sequences.lengths * priors.strands), math.log(0.5)).sum(axis=1)
        for index in np.argsort(-totals, kind="stable")[: scale_to_set(SETTINGS.known_seeds, priors.sequences)]:
            matrix, name = known[index]
            starts.append(Posterior.point_mass(matrix, name, position_prior, penalty=math.log(len(known))))
    return starts


def scale_to_set(candidates: int, sequences: SequenceSet) -> int:
    """Fewer candidates in a bigger set, where each costs more and the evidence separates them sooner."""
    effort = SETTINGS.full_effort_letters / len(sequences.codes)
    return math.ceil(candidates * min(max(effort, SETTINGS.min_effort), 1))


def _find_word_starts(priors: Priors, seed: int, context: Context) -> list[Posterior]:
    count, quiet = scale_to_set(SETTINGS.word_seeds, priors.sequences), Context(context.threads)
    starts = []
    for position_prior, sequences in enumerate(_list_regions(priors.sequences)):
        copies = int(np.clip(SETTINGS.control_letters // len(sequences.codes), *SETTINGS.shuffle_limits))
        controls = build_controls(sequences, None, seed, min_sequences=copies * len(sequences))
        matrices = find_seeds(sequences, [controls], priors.both_strands, priors.widths[-1], count, quiet)
        starts += [Posterior.point_mass(matrix, "word counts", position_prior) for matrix in matrices]
    return starts


def _find_mismatch_starts(priors: Priors, seed: int, context: Context) -> list[Posterior]:
    """The set's own words that most sequences contain with a few mismatches, as in the sample-driven method."""
    regions, count = _list_regions(priors.sequences), scale_to_set(SETTINGS.mismatch_seeds, priors.sequences)
    share = SETTINGS.mismatch_letter_share

    def find_best_words(job: tuple[int, tuple[int, int]]) -> list[Posterior]:
        position_prior, (width, mismatches) = job
        sequences = sample_sequences(regions[position_prior], SETTINGS.sample_letters, seed)
        windows = WordWindows(sequences, width, priors.both_strands)
        if len(windows.starts) == 0:
            return []
        max_words = SETTINGS.mismatch_comparisons // len(windows.codes)
        starts = np.random.default_rng(seed).permutation(windows.starts)[:max_words]
        words = distinct_words(sliding_window_view(windows.codes, width)[starts], priors.both_strands)
        best = words[np.argsort(WordScorer(windows, mismatches).log10_evalues(words), kind="stable")[:count]]
        matrices = share * np.eye(4)[best] + (1 - share) * priors.background
        return [Posterior.point_mass(matrix, "words with mismatches", position_prior) for matrix in matrices]

    jobs = product(range(len(regions)), SETTINGS.mismatch_shapes)
    return [start for found in context.map(find_best_words, jobs) for start in found]


def _find_meme_starts(priors: Priors, seed: int, context: Context) -> list[Posterior]:
    alphabet, regions = priors.sequences.alphabet, _list_regions(priors.sequences)
    column_prior = Prior(alphabet, priors.background)
    starts = []
    for position_prior, region in enumerate(regions):
        sequences = sample_sequences(region, SETTINGS.sample_letters, seed)
        is_short = len(sequences.codes) < SETTINGS.meme_exhaustive_letters
        stage = staged(context, "", position_prior / len(regions), (position_prior + 1) / len(regions), plotted=False)
        with suppress(InputError):  # masking can leave no room for two sites
            result = search(
                "meme",
                sequences,
                stage,
                min_width=priors.widths[0],
                max_width=priors.widths[-1],
                motifs=2 if is_short else 1,
                model="zoops" if len(sequences) >= SETTINGS.meme_min_zoops_sequences else "anr",
                strands="both" if priors.both_strands else "given",
                substrings=SETTINGS.meme_substrings if alphabet.nucleic and not is_short else None,
                seed=seed,
            )
            for motif in result.motifs:
                matrix = column_prior.matrix(CountMatrix(motif.matrix * len(motif.sites)))
                starts.append(Posterior.point_mass(matrix, "MEME", position_prior))
    return starts


def _list_regions(sequences: SequenceSet) -> list[SequenceSet]:
    """The set and, if that is much less, its sequences' ends: one for each of the first two positional priors."""
    lengths = np.minimum(sequences.lengths, SETTINGS.proximal_length)
    if not sequences.alphabet.nucleic or SETTINGS.min_proximal_reduction * lengths.sum() > len(sequences.codes):
        return [sequences]
    codes = np.concatenate([sequences[index][-SETTINGS.proximal_length :] for index in range(len(sequences))])
    return [sequences, SequenceSet(sequences.alphabet, codes, offsets_of(lengths), sequences.names)]
