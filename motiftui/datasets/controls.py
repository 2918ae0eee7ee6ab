"""The control sequences that targets are compared with: shuffles of them, or a set that the user gave."""

import math

import numpy as np

from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.stats.shuffle import shuffle_sequences

_LENGTH_TOLERANCE = 0.05  # relative, at each quartile


def build_controls(
    targets: SequenceSet,
    given: SequenceSet | None,
    seed: int,
    *,
    min_sequences: int = 1,
    max_letters: int | None = None,
    k: int | None = None,
    period: int = 1,
) -> SequenceSet:
    """The `given` controls at the targets' lengths, sampled down to `max_letters`; or else shuffled targets.

    The targets are shuffled as many times as it takes to reach `min_sequences` within `max_letters`, and at least
    once. `k` and `period` are those of `shuffle_sequences`.
    """
    if given is not None:
        controls = match_lengths(given, targets)
        return controls if max_letters is None else sample_sequences(controls, max_letters, seed)
    copies = math.ceil(min_sequences / len(targets))
    if max_letters is not None:
        copies = min(copies, max_letters // max(len(targets.codes), 1))
    return shuffle_sequences(targets, seed, k, max(copies, 1), period)


def sample_sequences(sequences: SequenceSet, letters: int, seed: int) -> SequenceSet:
    """The set if it has no more than so many letters; else random sequences that have about as many."""
    if len(sequences.codes) <= letters:
        return sequences
    count = max(len(sequences) * letters // len(sequences.codes), 1)
    return sequences.subset(np.sort(np.random.default_rng(seed).choice(len(sequences), count, replace=False)))


def match_lengths(controls: SequenceSet, targets: SequenceSet) -> SequenceSet:
    """The controls, joined and cut again to the targets' lengths if theirs differ: longer ones hold more sites."""
    if controls.alphabet.size != targets.alphabet.size or controls.alphabet.nucleic != targets.alphabet.nucleic:
        raise InputError(f"The control set is {controls.alphabet.name}, but the sequences are {targets.alphabet.name}.")
    control_quartiles, target_quartiles = (np.quantile(each.lengths, [0.25, 0.5, 0.75]) for each in (controls, targets))
    if np.allclose(control_quartiles, target_quartiles, rtol=_LENGTH_TOLERANCE):
        return controls
    codes = np.insert(controls.codes, controls.offsets[1:-1], controls.alphabet.unknown)
    lengths = np.random.default_rng(0).permutation(targets.lengths)
    offsets = offsets_of(np.tile(lengths, len(codes) // len(targets.codes) + 1))
    offsets = offsets[offsets <= len(codes)]
    if len(offsets) == 1:  # too few letters for even the first target
        offsets = np.array([0, len(codes)])
    names = [f"control_{number}" for number in range(1, len(offsets))]
    return SequenceSet(controls.alphabet, codes[: offsets[-1]], offsets, names)
