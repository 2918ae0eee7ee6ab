"""Starting points: the words and gapped words that most often tell targets from controls."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.kernels import count_holders
from motiftui.model.motif import Matrix
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.similarity import align

_UNKNOWN = -(1 << 29)
_WIDEST_GAP = 20
_BEST_OF_A_SHAPE = 24
_SAME_SEED = 0.7
_AGREEMENT = 0.8  # the share of a seed's column that goes to the word's letter


class WordShape(NamedTuple):
    left: int
    gap: int
    right: int


def seed_matrices(
    targets: SequenceSet, controls: list[SequenceSet], both_strands: bool, widest: int, count: int, context: Context
) -> list[Matrix]:
    """Up to `count` unlike words, as matrices. A word is as good as it is against the hardest control."""
    letters = targets.alphabet.size
    shapes = _shapes(letters, min(widest, int(targets.lengths.max())))
    sets = [targets, *controls]
    halves = [_halves(each, max(max(shape.left, shape.right) for shape in shapes)) for each in sets]

    def best_words(shape: WordShape) -> list[tuple[float, WordShape, int]]:
        canonical = _canonical(letters, shape.left + shape.right, both_strands)
        holders = []
        for each, words in zip(sets, halves, strict=True):
            tally = np.zeros((len(canonical), 2), np.int32)
            lefts = words[shape.left] * np.int32(letters**shape.right)
            lefts[words[shape.left] < 0] = _UNKNOWN
            shift = shape.left + shape.gap
            count_holders(lefts, words[shape.right], each.offsets, shift, sum(shape), canonical, tally)
            holders.append(tally[:, 0])
        seen = np.flatnonzero(holders[0] > 1)
        pairs = zip(holders[1:], controls, strict=True)
        gains = np.min([_gains(holders[0][seen], len(targets), held[seen], len(each)) for held, each in pairs], axis=0)
        best = np.argsort(-gains, kind="stable")[:_BEST_OF_A_SHAPE]
        return [(gains[index], shape, seen[index]) for index in best if gains[index] > 0]

    background = targets.frequencies(both_strands)
    seeds: list[Matrix] = []
    words = []
    for done, best in enumerate(context.map(best_words, shapes), 1):
        words += best
        context.report.progress(done / len(shapes))
    for _, shape, word in sorted(words, reverse=True):
        matrix = _matrix(shape, word, letters)
        if all(align(matrix, other, both_strands).similarity < _SAME_SEED for other in seeds):
            seeds.append(matrix)
            if len(seeds) == count:
                break
    return [_AGREEMENT * seed + (1 - _AGREEMENT * seed.sum(axis=1, keepdims=True)) * background for seed in seeds]


def _shapes(letters: int, widest: int) -> list[WordShape]:
    """For nucleotides, words of 5 to 8 letters and pairs of 3; for proteins, words of 3 and 4 and gapped triples."""
    longest = max(int(np.log(200_000) / np.log(letters)), 3)
    paired = max(longest * 3 // 4, 2)
    shapes = {WordShape(size // 2, 0, size - size // 2) for size in range(max(paired - 1, 2), longest + 1)}
    for left in (paired // 2, paired - paired // 2):
        shapes |= {WordShape(left, gap, paired - left) for gap in range(1, _WIDEST_GAP + 1)}
    return sorted(shape for shape in shapes if sum(shape) <= widest) or [WordShape(widest // 2, 0, (widest + 1) // 2)]


def _halves(sequences: SequenceSet, longest: int) -> dict[int, NDArray[np.int32]]:
    """By length, the number of the word at each position."""
    codes = sequences.codes.astype(np.int32)
    codes[sequences.codes == sequences.alphabet.unknown] = _UNKNOWN
    words = {1: codes}
    for size in range(2, longest + 1):
        words[size] = np.maximum(words[size - 1][:-1], -1) * np.int32(sequences.alphabet.size) + codes[size - 1 :]
        words[size][words[size] < 0] = _UNKNOWN
    return words


@cache
def _canonical(letters: int, size: int, both_strands: bool) -> NDArray[np.int32]:
    """For each word's number, the lesser of it and its reverse complement's."""
    numbers = np.arange(letters**size, dtype=np.int32)
    return np.minimum(numbers, numbers[::-1].reshape([letters] * size).T.ravel()) if both_strands else numbers


def _gains(hits: NDArray[np.int32], count: int, control_hits: NDArray[np.int32], controls: int) -> NDArray[np.float64]:
    """How much commoner words are in the targets, on the scale where every share has the same sampling error."""
    return np.arcsin(np.sqrt((hits + 0.375) / (count + 0.75))) - np.arcsin(
        np.sqrt((control_hits + 0.375) / (controls + 0.75))
    )


def _matrix(shape: WordShape, word: int, letters: int) -> Matrix:
    columns = np.eye(letters)[list(np.unravel_index(word, [letters] * (shape.left + shape.right)))]
    return np.insert(columns, [shape.left] * shape.gap, 1 / letters, axis=0)
