"""Modes to start from: words that are enriched where the model falls short."""

from itertools import zip_longest

import numpy as np

from motiftui.algorithms.affinity.fitting.examples import Examples
from motiftui.algorithms.affinity.model.modes import (
    LETTERS,
    MAX_MODES,
    OFFSET,
    PARAMETERS,
    WIDTH,
    Doubles,
    Modes,
)
from motiftui.algorithms.common.seeds import Seed, find_seeds
from motiftui.runtime.context import Context

_WIDEST_SEED = 16
_SOFTENING = 0.7
_BOUND_SHARE = 0.1  # of the sequences, in which a start has an affinity above 1
_TOP_SHARE = 0.2  # of scored sequences, which are taken as the targets
_MAX_LETTERS = 1_000_000  # on each side


def seed_modes(examples: Examples, residuals: Doubles, both_strands: bool) -> Modes:
    """Up to MAX_MODES. Scores may rise or fall with a word; against a control, only the targets' words are sought."""
    signs = (1,) if examples.link.kind == "odds" else (1, -1)
    found = [_find_words(examples, sign * residuals, both_strands) for sign in signs]
    firsts, *others = [[seed for seed in rank if seed] for rank in zip_longest(*found)] or [[]]
    seeds = [*firsts, *sorted((seed for rank in others for seed in rank), key=lambda seed: -seed.z_score)][:MAX_MODES]
    values = np.zeros((len(seeds), PARAMETERS))
    for row, seed in zip(values, seeds, strict=True):
        energies, start = _SOFTENING * np.log(seed.matrix), (WIDTH - len(seed.matrix)) // 2
        energies[seed.matrix.max(axis=1) < 0.5] = 0  # a spacer
        row[LETTERS].reshape(WIDTH, 4)[start : start + len(energies)] = energies - energies.mean(axis=1, keepdims=True)
    affinities = Modes(values, both_strands).sum_affinities(examples.text)
    values[:, OFFSET] = -np.log(np.quantile(affinities, 1 - _BOUND_SHARE, axis=0))
    return Modes(values, both_strands)


def centre_modes(modes: Modes) -> Modes:
    """Each moved to the middle of its frame, so that it has room to grow on both sides. They have no pair terms."""
    values = modes.values.copy()
    for row, letters in zip(values, modes.letters, strict=True):
        weights = letters.var(axis=1).clip(0, 0.5) + 1e-9
        shift = round((WIDTH - 1) / 2 - np.average(np.arange(WIDTH), weights=weights))
        moved = np.pad(letters, ((WIDTH, WIDTH), (0, 0)))[WIDTH - shift : 2 * WIDTH - shift]
        row[LETTERS] = moved.ravel()
        row[OFFSET] += (letters.sum() - moved.sum()) / 4
    return modes.with_values(values)


def _find_words(examples: Examples, residuals: Doubles, both_strands: bool) -> list[Seed]:
    is_target = residuals > (0 if examples.link.kind == "odds" else max(np.quantile(residuals, 1 - _TOP_SHARE), 0))
    if is_target.all() or not is_target.any():
        return []
    sides, weights = [], []
    for side in (is_target, ~is_target):
        chosen = np.flatnonzero(side)
        chosen = chosen[:: examples.sequences.lengths[examples.rows[chosen]].sum() // _MAX_LETTERS + 1]
        sizes = np.abs(residuals[chosen]) + 1e-9
        if side is not is_target and examples.link.kind != "odds":
            sizes[:] = 1
        sides.append(examples.sequences.subset(examples.rows[chosen]))
        weights.append((sizes / sizes.mean()).astype(np.float32))
    quiet = Context(examples.text.context.threads)
    return find_seeds(sides[0], sides[1], both_strands, _WIDEST_SEED, MAX_MODES, quiet, (weights[0], weights[1]))
