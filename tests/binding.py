"""Scored sets with known causes, and binding models with random parameters."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.affinity.fitting.kmers import build_tables
from motiftui.algorithms.affinity.model.binding import BindingModel
from motiftui.algorithms.affinity.model.composition import TERMS
from motiftui.algorithms.affinity.model.link import Link
from motiftui.algorithms.affinity.model.modes import OFFSET, PARAMETERS, Modes
from motiftui.model.sequences import SequenceSet
from tests.nulls import overwrite, random_dna

ACTIVATOR, REPRESSOR = "TGACTCAG", "CACCTGTT"


def reporter_assay(seed, count=1200, length=40):
    """The activator adds 2, and the repressor takes 1.5 away."""
    rng = np.random.default_rng(seed)
    texts, scores, half = [], rng.normal(0, 0.5, count), length // 2
    for index in range(count):
        halves = [random_dna(rng, half), random_dna(rng, half)]
        for side, (word, effect) in zip(rng.permutation(2), ((ACTIVATOR, 2), (REPRESSOR, -1.5)), strict=True):
            if rng.random() < 0.3:
                halves[side] = overwrite(rng, halves[side], word)
                scores[index] += effect
        texts.append("".join(halves))
    return replace(SequenceSet.from_strings(texts), scores=scores)


def random_model(seed, length=30, both_strands=True, oriented=True):
    rng = np.random.default_rng(seed)
    values = rng.normal(0, 0.3, (3, PARAMETERS))
    values[:, OFFSET] = -4
    kmers = build_tables(rng.normal(0, 0.1, 3 * 4**8).astype(np.float32), 0.4 if oriented else 1)
    return BindingModel(
        Link("linear"), Modes(values, both_strands), rng.normal(size=TERMS + 3), kmers, length, oriented
    )
