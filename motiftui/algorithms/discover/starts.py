"""Candidates for a small set: from word counts, from other methods, and from motifs that are already known."""

import math
from contextlib import suppress
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import WordWindows, distinct_words
from motiftui.algorithms.discover.bayes import Belief
from motiftui.algorithms.discover.expectations import Expectations
from motiftui.algorithms.discover.seeds import seed_matrices
from motiftui.algorithms.discover.symmetry import folded
from motiftui.algorithms.search import search
from motiftui.datasets.controls import sample_sequences
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.errors import InputError
from motiftui.model.matrices import reverse_complement
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.scanning.best_sites import best_sites
from motiftui.stats.priors import Prior
from motiftui.stats.shuffle import shuffle_sequences

_TAIL = 250  # the letters of a promoter where sites gather
_WORDS = 30
_MANY_SEQUENCES = 60
_LOOSE_SHAPES = ((8, 1), (11, 2), (14, 4))  # widths, and the mismatches allowed
_LOOSE_WORDS = 20
_WORDS_TIMES_LETTERS = 250_000_000
_LOOSE_AGREEMENT = 0.7
_FEW_LETTERS = 6000  # MEME's time grows as the square of this
_MEME_SUBSTRINGS = 400
_SAMPLE_LETTERS = 30_000  # for the costly sources: what is too rare to show in these, word counts find
_SHUFFLED_LETTERS = 100_000
_KNOWN_KEPT = 100
_KNOWN_BLUR = 0.06  # a known matrix is mixed with this much background: it came from other sites, or another species


def new_starts(expected: Expectations, seed: int, context: Context) -> list[Belief]:
    """Among many nucleotide sequences, counts of exact words suffice, and the other sources cost most."""
    nucleic = expected.sequences.alphabet.nucleic
    context.report.progress(0, "counting words")
    starts = _word_starts(expected, seed, context)
    if nucleic and len(expected.sequences) >= _MANY_SEQUENCES:
        return starts
    if nucleic:
        context.report.progress(0.1, "words with mismatches")
        starts += _loose_word_starts(expected, seed, context)
    return starts + _meme_starts(expected, seed, staged(context, "MEME", 0.4, 1))


def _word_starts(expected: Expectations, seed: int, context: Context) -> list[Belief]:
    starts = []
    for placement, sequences in enumerate(_views(expected.sequences)):
        controls = shuffle_sequences(
            sequences, seed, copies=int(np.clip(_SHUFFLED_LETTERS // len(sequences.codes), 2, 20))
        )
        count, quiet = expected.affordable(_WORDS), Context(context.threads)
        matrices = seed_matrices(sequences, [controls], expected.both_strands, expected.widths[-1], count, quiet)
        starts += [Belief.fixed(matrix, "word counts", placement) for matrix in matrices]
    return starts


def _loose_word_starts(expected: Expectations, seed: int, context: Context) -> list[Belief]:
    """The set's own words that most sequences hold with a few mismatches, as in the sample-driven method."""
    views, kept = _views(expected.sequences), expected.affordable(_LOOSE_WORDS)

    def best_words(job: tuple[int, tuple[int, int]]) -> list[Belief]:
        placement, (width, mismatches) = job
        sequences = sample_sequences(views[placement], _SAMPLE_LETTERS, seed)
        windows = WordWindows(sequences, width, expected.both_strands)
        if len(windows.starts) == 0:
            return []
        starts = np.random.default_rng(seed).permutation(windows.starts)[: _WORDS_TIMES_LETTERS // len(windows.codes)]
        words = distinct_words(sliding_window_view(windows.codes, width)[starts], expected.both_strands)
        best = words[np.argsort(WordScorer(windows, mismatches).log10_evalues(words), kind="stable")[:kept]]
        matrices = _LOOSE_AGREEMENT * np.eye(4)[best] + (1 - _LOOSE_AGREEMENT) * expected.background
        return [Belief.fixed(matrix, "words with mismatches", placement) for matrix in matrices]

    return [start for found in context.map(best_words, product(range(len(views)), _LOOSE_SHAPES)) for start in found]


def _meme_starts(expected: Expectations, seed: int, context: Context) -> list[Belief]:
    prior, widths = Prior(expected.sequences.alphabet, expected.background), expected.widths
    nucleic = expected.sequences.alphabet.nucleic
    starts, views = [], [sample_sequences(each, _SAMPLE_LETTERS, seed) for each in _views(expected.sequences)]
    for placement, sequences in enumerate(views):
        stage = staged(context, "", placement / len(views), (placement + 1) / len(views), plotted=False)
        with suppress(InputError):  # masking can leave no room for two sites
            motifs = search(
                "meme",
                sequences,
                stage,
                min_width=widths[0],
                max_width=widths[-1],
                motifs=2 if len(sequences.codes) < _FEW_LETTERS else 1,
                model="zoops" if len(sequences) > 3 else "anr",
                strands="both" if expected.both_strands else "given",
                substrings=_MEME_SUBSTRINGS if nucleic and len(sequences.codes) >= _FEW_LETTERS else None,
                seed=seed,
            ).motifs
            starts += [Belief.fixed(prior.matrix(each.matrix * len(each.sites)), "MEME", placement) for each in motifs]
    return starts


def known_starts(expected: Expectations, seed: int, context: Context) -> list[Belief]:
    """The JASPAR matrices whose best sites are best. They share a prior chance as great as that of all new motifs."""
    known = [
        ((1 - _KNOWN_BLUR) * matrix + _KNOWN_BLUR * expected.background, f"JASPAR {motif.id} {motif.name}")
        for motif in jaspar_core()
        if motif.width in expected.widths
        for matrix in [motif.matrix, *([] if expected.both_strands else [reverse_complement(motif.matrix)])]
    ]
    if not known:
        return []
    weights = [np.log(matrix / expected.background) for matrix, _ in known]
    starts = []
    for placement, view in enumerate(_views(expected.sequences)):
        context.report.progress(placement / 2)
        sequences = sample_sequences(view, _SAMPLE_LETTERS, seed)
        scores = best_sites(weights, sequences, expected.both_strands, context).scores
        gains = np.logaddexp(scores - np.log(sequences.lengths * (1 + expected.both_strands)), math.log(0.5)).sum(
            axis=1
        )
        best = np.argsort(-gains, kind="stable")[: expected.affordable(_KNOWN_KEPT)]
        chosen = (known[index] for index in best)
        starts += [Belief.fixed(matrix, name, placement, math.log(len(known))) for matrix, name in chosen]
    return starts


def palindromes(expected: Expectations, beliefs: list[Belief]) -> list[Belief]:
    """Those that resemble their own reverse complements, folded onto them."""
    return [
        Belief.fixed(matrix, belief.source, belief.placement)._replace(palindrome=True)
        for belief in (beliefs if expected.both_strands else [])
        if (matrix := folded(belief.matrix)) is not None
        and any(len(matrix) % 2 == width % 2 for width in expected.widths)
    ]


def _views(sequences: SequenceSet) -> list[SequenceSet]:
    """The set and, if that is much less, its sequences' ends: one for each of the first two placements."""
    lengths = np.minimum(sequences.lengths, _TAIL)
    if not sequences.alphabet.nucleic or 1.5 * lengths.sum() > len(sequences.codes):
        return [sequences]
    codes = np.concatenate([sequences[index][-_TAIL:] for index in range(len(sequences))])
    return [sequences, SequenceSet(sequences.alphabet, codes, offsets_of(lengths), sequences.names)]
