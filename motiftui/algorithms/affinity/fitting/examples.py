"""The sequences to learn from, each with a measurement, and their split into three parts."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.affinity.model.kernels import Floats
from motiftui.algorithms.affinity.model.link import Link, Loss
from motiftui.algorithms.affinity.model.modes import Doubles
from motiftui.algorithms.affinity.model.text import Text
from motiftui.datasets.controls import check_controls, match_lengths
from motiftui.datasets.groups.find import with_groups
from motiftui.datasets.groups.sampling import assign_folds, representative_indices
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet, join_sets
from motiftui.runtime.context import Context
from motiftui.stats.nulls.shuffle import shuffle_sequences
from motiftui.units import format_count

Rows = NDArray[np.int64]

MIN_GROUPS = 30
_FOLDS = 6  # one to choose the model's terms, one to test it, and the rest to fit it
_MAX_SHUFFLES, _SHUFFLED_LETTERS = 8, 2_000_000
_MOTIF_SHUFFLES = 2  # matrices have few parameters, and gain little from more
_SEARCHED_LETTERS = 4_000_000


@dataclass(frozen=True, eq=False)
class Examples:
    sequences: SequenceSet  # the whole; the other fields are of `rows` alone
    rows: Rows
    text: Text
    counts: Floats  # of composition
    measured: Doubles  # 1 for a target and 0 for a control
    observed: Doubles  # the same, as the loss takes them
    groups: NDArray[np.int32]
    link: Link

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: NDArray[np.bool_]) -> "Examples":
        kept = np.flatnonzero(chosen)
        figures = self.counts[kept], self.measured[kept], self.observed[kept], self.groups[kept]
        return Examples(self.sequences, self.rows[kept], self.text.take(kept), *figures, self.link)

    def measure_loss(self, sums: Doubles) -> Loss:
        """Of sums of shape (sequences,), or (sequences, models)."""
        return self.link.measure_loss(sums, self.observed if sums.ndim == 1 else self.observed[:, None])


@dataclass(frozen=True, eq=False)
class Split:
    """No group is in two parts. In a very large set the three parts are a sample of the whole."""

    whole: Examples
    training: Examples
    validation: Examples
    test: Examples


@dataclass(frozen=True, eq=False)
class Lesson:
    """`motifs` lacks most of the shuffles that `kmers` has."""

    motifs: Split
    kmers: Split
    length: int  # the commonest


def learn_from_scores(sequences: SequenceSet, seed: int, context: Context) -> Lesson:
    assert sequences.scores is not None
    is_measured = np.isfinite(sequences.scores)
    scores = sequences.scores[is_measured]
    if not is_measured.all():
        sequences = sequences.subset(np.flatnonzero(is_measured))
    _check_groups(sequences, "sequences with a score")
    if not np.ptp(scores):
        raise InputError(f"Every sequence has the score {scores[0]:g}. Use --learn control to ignore the scores.")
    return _split(sequences, scores, Link.for_scores(scores), len(sequences), seed, context)


def learn_from_control(targets: SequenceSet, control: SequenceSet | None, seed: int, context: Context) -> Lesson:
    """Without a control, from shuffles, each of which is in its source's group. Copies all count in the fit."""
    _check_groups(targets, "sequences")
    assert targets.groups is not None
    if control is None:
        copies = int(np.clip(_SHUFFLED_LETTERS // len(targets.codes), 1, _MAX_SHUFFLES))
        control, groups = shuffle_sequences(targets, seed, copies=copies), np.tile(targets.groups, 1 + copies)
        for_motifs = len(targets) * (1 + _MOTIF_SHUFFLES)
    else:
        control = _prepare_control(control, targets)
        _check_groups(control, "control sequences")
        assert control.groups is not None
        groups = np.concatenate([targets.groups, control.groups + targets.groups.max() + 1])
        for_motifs = len(groups)
    joined = replace(join_sets([targets, control]), groups=groups)
    labels = (np.arange(len(joined)) < len(targets)).astype(float)
    link = Link("odds", math.log2(len(control) / len(targets)), 1 / math.log(2))  # bits, as if they were equally many
    return _split(joined, labels, link, for_motifs, seed, context)


def _prepare_control(control: SequenceSet, targets: SequenceSet) -> SequenceSet:
    """Copies and repeats stay, as they do in the targets; but cutting to the targets' lengths would part the groups."""
    check_controls(control, targets)
    control = with_groups(control)
    if match_lengths(control, targets) is control:
        return control
    return match_lengths(control.subset(representative_indices(control)), targets)


def _check_groups(sequences: SequenceSet, noun: str) -> None:
    assert sequences.groups is not None
    if (count := len(np.unique(sequences.groups))) < MIN_GROUPS:
        related = f", in {format_count(count, 'group')} of related ones" if count < len(sequences) else ""
        raise InputError(
            f"affinity needs {MIN_GROUPS} unrelated {noun} to fit and test a model, but there are "
            f"{len(sequences):,}{related}. Use discover for a small set."
        )


def _split(
    sequences: SequenceSet,
    measured: Doubles,
    link: Link,
    for_motifs: int,
    seed: int,
    context: Context,
) -> Lesson:
    assert sequences.groups is not None
    length, rows = int(np.median(sequences.lengths)), np.arange(len(sequences))
    text = Text.spell(sequences, length, context)
    counts = text.count_composition(sequences)
    whole = Examples(sequences, rows, text, counts, measured, link.standardise(measured), sequences.groups, link)
    # Folds past the first six are left for the final fit.
    fold_count = max(_FOLDS * len(sequences.codes) // _SEARCHED_LETTERS, _FOLDS)
    fold_count = min(fold_count, max(len(np.unique(sequences.groups)) * _FOLDS // MIN_GROUPS, _FOLDS))
    folds = assign_folds(sequences, fold_count, np.random.default_rng(seed))

    def split(used: NDArray[np.bool_]) -> Split:
        parts = (folds >= 2) & (folds < _FOLDS), folds == 1, folds == 0
        return Split(whole if used.all() else whole.take(used), *(whole.take(used & part) for part in parts))

    everything = split(rows >= 0)
    return Lesson(split(rows < for_motifs) if for_motifs < len(rows) else everything, everything, length)
