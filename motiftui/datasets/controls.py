"""The control sequences that targets are compared with: shuffles of them, or a given set made like them."""

import math
from dataclasses import replace
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from motiftui.datasets.groups.sampling import representatives
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet, join_sets, offsets_of
from motiftui.stats.composition import count_windows, count_words, gc_shares, measure_covariates, stratify
from motiftui.stats.nulls.shuffle import shuffle_sequences

_LENGTH_TOLERANCE = 0.015  # relative
_DECILES = np.linspace(0.1, 0.9, 9)
_COVERED_SHARE = 0.9  # of the targets, whose strata should have enough given controls
_LEAST_KEPT = 0.5  # controls for each target, or this share of the controls if they are fewer


def build_controls(
    targets: SequenceSet,
    given: SequenceSet | None,
    seed: int,
    *,
    min_sequences: int = 1,
    max_letters: int | None = None,
    period: int = 1,
    composition: bool = True,
) -> SequenceSet:
    """Independent controls that are like the targets in all but their motifs.

    Of `given` controls, one of each group is kept, up to `max_letters`. They get the targets' lengths and unknown
    letters and, with `composition`, their composition.

    With none given, the targets are shuffled as many times as it takes to reach `min_sequences` within `max_letters`,
    and at least once. `period` is that of `shuffle_sequences`.
    """
    if given is not None:
        controls = match_lengths(independent_controls(given, targets, max_letters, seed), targets)
        return match_composition(controls, targets, seed) if composition else controls
    copies = math.ceil(min_sequences / len(targets))
    if max_letters is not None:
        copies = min(copies, max_letters // max(len(targets.codes), 1))
    return shuffle_sequences(targets, seed, None, max(copies, 1), period)


def check_controls(given: SequenceSet, targets: SequenceSet) -> None:
    if not given.alphabet.suits(targets.alphabet):
        raise InputError(f"The control set is {given.alphabet.name}, but the sequences are {targets.alphabet.name}.")
    if not any(given.shape.letter_counts):
        raise InputError("The control set has only unknown or masked letters.")


def independent_controls(given: SequenceSet, targets: SequenceSet, max_letters: int | None, seed: int) -> SequenceSet:
    check_controls(given, targets)
    return representatives(given if max_letters is None else sample_sequences(given, max_letters, seed))


def sample_sequences(sequences: SequenceSet, letters: int, seed: int) -> SequenceSet:
    """The set if it has no more than so many letters; else random sequences that have about as many."""
    if len(sequences.codes) <= letters:
        return sequences
    return sequences.subset(sample_indices(sequences.lengths, letters, seed))


def sample_indices(lengths: NDArray[np.int64], letters: int, seed: int) -> NDArray[np.int64]:
    """Those that `sample_sequences` keeps of sequences with these lengths, in order."""
    if (total := int(lengths.sum())) <= letters:
        return np.arange(len(lengths))
    count = max(len(lengths) * letters // total, 1)
    return np.sort(np.random.default_rng(seed).choice(len(lengths), count, replace=False))


def match_lengths(controls: SequenceSet, targets: SequenceSet) -> SequenceSet:
    """The controls with the targets' lengths and unknown letters, if theirs differ: more room holds more sites.

    Long controls are trimmed to their centres, or cut up if they are fewer than the targets. Short ones are joined to
    others of like composition. No letter is used twice.
    """
    if _have_like_lengths(controls, targets):
        return controls
    unknown, counts = controls.alphabet.unknown, count_words(controls, 1)
    known = counts.sum(axis=1)
    letters, bounds = controls.codes[controls.codes != unknown].data, offsets_of(known).tolist()
    order = np.argsort(gc_shares(counts), kind="stable") if controls.alphabet.nucleic else np.arange(len(controls))
    waiting = [letters[bounds[index] : bounds[index + 1]] for index in order.tolist() if known[index]]
    templates = np.random.default_rng(0).permutation(np.flatnonzero(targets.lengths)).tolist()
    trim, lengths = len(controls) >= len(targets) / 2, targets.lengths.tolist()
    pieces, used, spare = [], [], letters[:0]
    for template in cycle(templates):
        parts, wanted = [], lengths[template]
        while wanted and (waiting or spare):
            if waiting and len(waiting[-1]) <= wanted:
                parts.append(waiting.pop())
            elif waiting and trim and not parts and len(spare) < wanted:
                margin = (len(waiting[-1]) - wanted) // 2
                parts.append(waiting.pop()[margin : margin + wanted])
            else:
                spare = spare or waiting.pop()
                parts.append(spare[:wanted])
                spare = spare[wanted:]
            wanted -= len(parts[-1])
        if wanted:
            break
        pieces += parts
        used.append(template)
    if not used:  # too few letters for even one target
        return controls
    shapes = targets.subset(used)
    codes = np.frombuffer(bytearray().join(pieces), np.uint8)
    codes[shapes.codes == unknown] = unknown
    return _as_controls(SequenceSet(controls.alphabet, codes, shapes.offsets, ()))


def match_composition(controls: SequenceSet, targets: SequenceSet, seed: int) -> SequenceSet:
    """Controls drawn in proportion to the targets from each stratum of `stratify`, if the sets differ beyond chance.

    Where a stratum has too few controls, shuffles of its targets make up the number.
    """
    is_target = np.arange(len(targets) + len(controls)) < len(targets)
    strata = stratify(measure_covariates(join_sets([targets, controls])), is_target)
    if not strata.any():
        return controls
    of_targets, of_controls = strata[is_target], strata[~is_target]
    needed, available = (np.bincount(each, minlength=strata.max() + 1) for each in (of_targets, of_controls))
    ratio = float(np.quantile(available[of_targets] / needed[of_targets], 1 - _COVERED_SHARE))
    ratio = max(ratio, _LEAST_KEPT * min(len(controls) / len(targets), 1))
    rng = np.random.default_rng(seed)
    wanted = np.diff(np.ceil(ratio * offsets_of(needed))).astype(np.int64)
    kept, shuffled = [], []
    for stratum, count in enumerate(wanted):
        kept.append(rng.permutation(np.flatnonzero(of_controls == stratum))[:count])
        shuffled.append(np.resize(rng.permutation(np.flatnonzero(of_targets == stratum)), count - len(kept[-1])))
    stand_ins = shuffle_sequences(targets.subset(np.concatenate(shuffled)), seed)
    return _as_controls(join_sets([controls.subset(np.sort(np.concatenate(kept))), stand_ins]))


def _have_like_lengths(controls: SequenceSet, targets: SequenceSet) -> bool:
    """Whether the sets' places for a site agree, or differ only as two samples of one kind of sequence do."""
    first, second = count_windows(controls), count_windows(targets)
    scale = math.sqrt(1 / len(first) + 1 / len(second))
    deviation = np.sqrt(
        (len(first) * first.var(axis=0) + len(second) * second.var(axis=0)) / (len(first) + len(second))
    )
    allowed = np.maximum(_LENGTH_TOLERANCE * second.mean(axis=0), 2 * deviation * scale)
    if (abs(first.mean(axis=0) - second.mean(axis=0)) > allowed).any():
        return False
    if np.allclose(np.quantile(first[:, 0], _DECILES), np.quantile(second[:, 0], _DECILES), rtol=_LENGTH_TOLERANCE):
        return True
    return _kolmogorov_distance(first[:, 0], second[:, 0]) < 1.63 * scale  # the 1% point


def _kolmogorov_distance(first: NDArray[np.int32], second: NDArray[np.int32]) -> float:
    values = np.union1d(first, second)
    below = [np.searchsorted(np.sort(each), values, side="right") / len(each) for each in (first, second)]
    return float(abs(below[0] - below[1]).max())


def _as_controls(sequences: SequenceSet) -> SequenceSet:
    names = [f"control_{number}" for number in range(1, len(sequences) + 1)]
    return replace(sequences, names=names, groups=np.arange(len(sequences), dtype=np.int32), shared_masked=True)
