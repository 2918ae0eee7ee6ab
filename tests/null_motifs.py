"""Motifs that no factor has, for calibrating names. Each generator takes a numpy Generator and gives a matrix."""

import numpy as np

from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.alphabet import DNA
from motiftui.model.motif import Motif


def _sampled(rng, columns, sites):
    return np.array([rng.multinomial(sites, column / column.sum()) for column in columns]) / sites


def _letters(rng, count, frequencies=None):
    return 1 + rng.choice([12, 30, 100]) * np.eye(4)[rng.choice(4, count, p=frequencies)]


def word(rng):
    return _sampled(rng, _letters(rng, rng.integers(6, 21)), 300)


def short_word(rng):
    return _sampled(rng, _letters(rng, rng.integers(6, 11)), 300)


def skewed_word(rng):
    gc = rng.choice([0.3, 0.7])
    return _sampled(rng, _letters(rng, rng.integers(8, 21), np.array([1 - gc, gc, gc, 1 - gc]) / 2), 300)


def dirichlet(rng):
    return rng.dirichlet(np.full(4, rng.choice([0.2, 0.5, 1])), rng.integers(6, 21))


def spaced(rng):
    half = rng.integers(3, 6)
    return _sampled(rng, [*_letters(rng, half), *np.ones((rng.integers(2, 20), 4)), *_letters(rng, half)], 300)


def flanked(rng):
    flank = np.ones((rng.integers(3, 10), 4))
    return _sampled(rng, [*flank, *_letters(rng, rng.integers(6, 11)), *flank], 50)


def flat(rng):
    gc = rng.choice([0.35, 0.5, 0.5, 0.65])
    return _sampled(rng, np.tile([1 - gc, gc, gc, 1 - gc], (rng.integers(6, 41), 1)), rng.choice([10, 30, 300]))


def known_columns(rng):
    """Columns of real motifs, each from a motif of its own."""
    motifs = jaspar_core()
    chosen = [motifs[index].matrix for index in rng.integers(len(motifs), size=rng.integers(6, 21))]
    return np.array([matrix[rng.integers(len(matrix))] for matrix in chosen])


NULL_MOTIFS = [word, short_word, skewed_word, dirichlet, spaced, flanked, flat, known_columns]


def null_motifs(generator, seed, count):
    rng = np.random.default_rng(seed)
    return [Motif("", DNA, generator(rng), np.full(4, 0.25)) for _ in range(count)]
