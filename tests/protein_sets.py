"""Proteins and peptides with no motif in them, awkward in the ways that real ones are; and with motifs planted.

A generator takes a random generator, a number of independent sequences, and `plant`, which puts any motif in one of
them. In a planted word, x keeps the letter that was there.
"""

import numpy as np

from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.stats.priors import Prior
from tests.nulls import random_letters

# Roughly the composition of a vertebrate proteome, in the order of PROTEIN.letters.
FREQUENCIES = np.array([7, 2.3, 4.8, 7.1, 3.7, 6.6, 2.6, 4.3, 5.7, 10, 2.1, 3.6, 6.3, 4.8, 5.6, 8.3, 5.4, 6, 1.2, 2.6])
FREQUENCIES /= FREQUENCIES.sum()
SUBSTITUTES = Prior(PROTEIN, FREQUENCIES).seed_columns.cumsum(axis=1)


def residues(rng, length, frequencies=FREQUENCIES):
    return random_letters(rng, length, PROTEIN.letters, frequencies)


def put(rng, text, word, at=None):
    at = rng.integers(len(text) - len(word) + 1) if at is None else at
    letters = "".join(old if new == "x" else new for old, new in zip(text[at:], word, strict=False))
    return text[:at] + letters + text[at + len(word) :]


def diverge(rng, text, rate, indels=0.0):
    """Each residue is drawn afresh from its BLOSUM62 row with this probability."""
    letters = []
    for letter, (changed, draw, indel) in zip(text, rng.random((len(text), 3)), strict=True):
        row = SUBSTITUTES[PROTEIN.letters.index(letter)]
        new = PROTEIN.letters[min(np.searchsorted(row, draw), 19)] if changed < rate else letter
        letters.append(new if indel >= indels else "" if indel < indels / 2 else new + residues(rng, 3))
    return "".join(letters)


def clean(rng, count, plant, length=300):
    return [plant(residues(rng, length)) for _ in range(count)]


def copies(rng, count, plant):
    return [text for text in clean(rng, count, plant) for _ in range(rng.choice([1, 2, 3, 8]))]


def families(rng, count, plant):
    """Of one to six members, about 45% identical, with indels. Each member's end differs."""
    return [
        plant(diverge(rng, ancestor, 0.45, 0.015)) + residues(rng, rng.integers(60))
        for ancestor in clean(rng, count, str)
        for _ in range(rng.choice([1, 1, 2, 3, 6]))
    ]


def domains(rng, count, plant):
    """A third of the proteins hold one of two domains, about 50% identical."""
    ancestors = residues(rng, 70), residues(rng, 130)
    return [
        plant(put(rng, text, diverge(rng, ancestors[index % 6], 0.4, 0.01)) if index % 6 < 2 else text)
        for index, text in enumerate(clean(rng, count, str))
    ]


def low_complexity(rng, count, plant):
    def tract():
        unit = rng.choice(["Q", "S", "P", "E", "A", "RS", "GP", "GPP", "KE", "PEST", "YSPTSPS"])
        return diverge(rng, (unit * 40)[: rng.integers(6, 40)], 0.12)

    return [plant(put(rng, put(rng, text, tract()), tract())) for text in clean(rng, count, str)]


def biased(rng, count, plant):
    """Stretches of 15 to 80 residues that are rich in a few, in random order."""

    def stretch():
        rich = np.isin(list(PROTEIN.letters), list(rng.choice(["PEST", "DE", "KR", "GS", "QN", "AILVF", "SP"])))
        return residues(rng, rng.integers(15, 80), 0.7 * rich / rich.sum() + 0.3 * FREQUENCIES)

    return [plant(put(rng, put(rng, text, stretch()), stretch())) for text in clean(rng, count, str)]


def unequal_lengths(rng, count, plant):
    lengths = np.clip(rng.lognormal(np.log(250), 0.9, count), 30, 4000).astype(int)
    return [plant("M" + residues(rng, length)) for length in lengths]


def centred_windows(rng, count, plant):
    """Each has a composition of its own, and some are padded, as at a protein's end."""
    texts = [plant(put(rng, residues(rng, 15, rng.dirichlet(25 * FREQUENCIES)), "S", 7)) for _ in range(count)]
    return [put(rng, text, "_" * rng.integers(1, 4), 0) if rng.random() < 0.05 else text for text in texts]


def shifted_windows(rng, count, plant):
    """Around each of several serines that lie close together."""
    texts = []
    for _ in range(count):
        serines = [15, *rng.choice(np.r_[7:12, 19:27], rng.integers(4), replace=False)]
        locus = residues(rng, 34)
        for place in serines:
            locus = put(rng, locus, "S", place)
        locus = put(rng, locus, plant(locus[8:23]), 8)
        texts += [locus[place - 7 : place + 8] for place in serines]
    return texts


def mixed_peptides(rng, count, plant):
    return [plant(residues(rng, length)) for length in rng.choice([8, 9, 10, 11], count, p=[0.1, 0.6, 0.2, 0.1])]


PROTEIN_NULLS = (clean, copies, families, domains, low_complexity, biased, unequal_lengths)
PEPTIDE_NULLS = (centred_windows, shifted_windows, mixed_peptides)


def protein_set(generator, seed, count, *words, share=0.5, at=None, **options):
    """A `share` of the sequences get one of the words: at a random place, or `at` one (from the end, if negative)."""
    rng = np.random.default_rng(seed)

    def plant(text):
        if not words or rng.random() >= share:
            return text
        word = words[rng.integers(len(words))]
        return put(rng, text, word, at if at is None or at >= 0 else len(text) + at)

    return SequenceSet.from_strings(generator(rng, count, plant, **options), PROTEIN)
