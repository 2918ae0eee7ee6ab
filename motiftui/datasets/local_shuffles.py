"""Shuffles that keep patches of composition, such as a GC-rich centre. A plain shuffle would even them out."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.datasets.controls import build_controls, sample_sequences
from motiftui.model.sequences import SequenceSet, ranges
from motiftui.stats.nulls.shuffle import shuffle_sequences

_SAMPLE_LETTERS = 2_000_000
_WINDOW = 25
_PATCHY = 2.5  # standard errors by which windows vary more than those of a plain shuffle
_SHORTEST_BLOCK = 20  # shuffling a shorter one would often rebuild its site
_STEP_WINDOW = 10  # positions on each side of a step


def shuffle_locally(sequences: SequenceSet, seed: int, min_sequences: int, max_letters: int) -> SequenceSet:
    """The shuffles of `build_controls`; but if the set is patchier than they are, made within blocks of 20 to 40."""
    plain = build_controls(sequences, None, seed, min_sequences=min_sequences, max_letters=max_letters)
    if not sequences.alphabet.nucleic or not _is_patchy(sequences, plain):
        return plain
    cuts, centres = _choose_cuts(sample_sequences(sequences, _SAMPLE_LETTERS, seed), sequences), sequences.lengths // 2
    firsts, ends = np.searchsorted(cuts, -centres, "right"), np.searchsorted(cuts, sequences.lengths - centres)
    counts = np.maximum(ends - firsts, 0)
    places = np.repeat(sequences.offsets[:-1] + centres, counts) + cuts[ranges(firsts, counts)]
    blocks = SequenceSet(sequences.alphabet, sequences.codes, np.sort(np.append(sequences.offsets, places)), ())
    return replace(plain, codes=shuffle_sequences(blocks, seed, copies=len(plain) // len(sequences)).codes)


def _mark_letters(codes: NDArray[np.uint8]) -> list[NDArray[np.bool_]]:
    """Which are G or C, which are purines, and which start a CpG."""
    is_c, is_g = codes == 1, codes == 2
    return [is_c | is_g, is_g | (codes == 0), is_c & np.roll(is_g, -1)]


def _is_patchy(sequences: SequenceSet, shuffles: SequenceSet) -> bool:
    size = min(len(sequences.codes), _SAMPLE_LETTERS) // _WINDOW * _WINDOW
    if not size:
        return False
    for pair in zip(_mark_letters(sequences.codes[:size]), _mark_letters(shuffles.codes[:size]), strict=True):
        own, shuffled = (marks.reshape(-1, _WINDOW).sum(axis=1) for marks in pair)
        excess = (own - own.mean()) ** 2 - (shuffled - own.mean()) ** 2
        if excess.sum() > _PATCHY * np.sqrt((excess**2).sum()):
            return True
    return False


def _choose_cuts(sample: SequenceSet, sequences: SequenceSet) -> NDArray[np.int64]:
    """Distances from the centre, in order. They are taken first where the set's composition changes most sharply."""
    reach = sequences.shape.longest // 2 + 1
    positions = ranges(reach - sample.lengths // 2, sample.lengths)

    def sum_both_sides(marks: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        before = np.cumsum(np.pad(np.bincount(positions[marks], minlength=2 * reach), (_STEP_WINDOW + 1, _STEP_WINDOW)))
        middle = before[_STEP_WINDOW:-_STEP_WINDOW]
        return middle - before[: -2 * _STEP_WINDOW], before[2 * _STEP_WINDOW :] - middle

    known_left, known_right = sum_both_sides(sample.codes < sample.alphabet.unknown)
    steps = np.zeros(len(known_left))
    for marks in _mark_letters(sample.codes):
        left, right = sum_both_sides(marks)
        variance = (left + right + 1.0) * known_left * known_right
        steps += (1.0 * left * known_right - 1.0 * right * known_left) ** 2 / np.maximum(variance, 1)
    cuts, barred = [], bytearray(len(steps) + 2 * _SHORTEST_BLOCK)
    for position in np.argsort(-steps, kind="stable").tolist():
        if not barred[position + _SHORTEST_BLOCK]:
            cuts.append(position - reach)
            barred[position + 1 : position + 2 * _SHORTEST_BLOCK] = b"\1" * (2 * _SHORTEST_BLOCK - 1)
    return np.sort(cuts)
