"""Starting points: short and gapped words that are enriched over controls."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.comparison.similarity import similarity_matrix

_MAX_WORD_TABLE = 200_000  # Budget: gives words of up to 8 nucleotides or 4 amino acids
_MAX_GAP = 20  # Chosen: about two turns of the helix between a dimer's half-sites
_WORDS_PER_SEED = 10  # Budget: the best words, from which dissimilar ones are picked
_WORDS_PER_SHAPE = 24  # Budget
DUPLICATE_SEED_SIMILARITY = 0.7  # Chosen
_SEED_LETTER_SHARE = 0.8  # Chosen: the rest of a seed's column is background

Weights = NDArray[np.float32]  # how much each sequence counts


class Seed(NamedTuple):
    matrix: ProbabilityMatrix
    z_score: float  # of its word's share of the targets, against its share of the controls


class WordShape(NamedTuple):
    left: int
    gap: int
    right: int

    @property
    def span(self) -> int:
        return self.left + self.gap + self.right


@kernel
def _count_sequences_with_words(
    lefts: NDArray[np.int16],
    rights: NDArray[np.int16],
    right_words: int,
    offsets: NDArray[np.int64],
    weights: NDArray[np.float32],
    shift: int,
    span: int,
    canonical: NDArray[np.int32],
    tally: NDArray[np.float32],
) -> None:
    """Sum the weights of the sequences that contain each word, in `tally[word, 0]`; `tally[word, 1]` is scratch space.

    The word at position i is `canonical[lefts[i] * right_words + rights[i + shift]]`.
    A half with an unknown letter is negative.
    """
    for sequence in range(len(offsets) - 1):
        start, weight, stamp = offsets[sequence], weights[sequence], np.float32(sequence + 1)
        left, right = lefts[start:], rights[start + shift :]
        for position in range(offsets[sequence + 1] - start - span + 1):
            if left[position] | right[position] >= 0:
                entry = np.uint32(canonical[np.uint32(left[position] * right_words + right[position])])
                tally[entry, 0] += weight * np.float32(tally[entry, 1] != stamp)
                tally[entry, 1] = stamp


class WordCounter:
    """Counts the words of any shape in one set. A word's index is its codes read as the digits of a number."""

    def __init__(self, sequences: SequenceSet, shapes: list[WordShape], weights: Weights | None = None) -> None:
        self._sequences, letters = sequences, sequences.alphabet.size
        self._weights = np.ones(len(sequences), np.float32) if weights is None else weights
        self.total = float(self._weights.sum())
        codes = np.append(np.arange(letters), -1).astype(np.int16)[sequences.codes]
        self._halves = {1: codes}  # by length, the word at each position; -1 where it has an unknown letter
        for size in range(2, max(shape.right for shape in shapes) + 1):
            shorter, last = self._halves[size - 1][:-1], codes[size - 1 :]
            self._halves[size] = shorter * np.int16(letters) + last | (shorter | last) >> 15

    def count(self, shape: WordShape, both_strands: bool) -> NDArray[np.float32]:
        """The weight of the sequences that contain each word; shape (letters ** (left + right),)."""
        letters, offsets = self._sequences.alphabet.size, self._sequences.offsets
        canonical = _canonical_indices(letters, shape.left + shape.right, both_strands)
        tally = np.zeros((len(canonical), 2), np.float32)
        halves = self._halves[shape.left], self._halves[shape.right], letters**shape.right
        _count_sequences_with_words(
            *halves, offsets, self._weights, shape.left + shape.gap, shape.span, canonical, tally
        )
        return tally[:, 0]


def find_seeds(
    targets: SequenceSet,
    controls: SequenceSet,
    both_strands: bool,
    max_width: int,
    count: int,
    context: Context,
    weights: tuple[Weights | None, Weights | None] = (None, None),
) -> list[Seed]:
    """Up to `count` dissimilar words, as matrices, most enriched first. `weights` are the targets' and controls'."""
    letters = targets.alphabet.size
    shapes = _list_shapes(letters, min(max_width, int(targets.lengths.max())))
    in_targets, in_controls = WordCounter(targets, shapes, weights[0]), WordCounter(controls, shapes, weights[1])
    deviation = np.sqrt(1 / in_targets.total + 1 / in_controls.total) / 2

    def find_best_words(shape: WordShape) -> list[tuple[float, WordShape, int]]:
        hits = in_targets.count(shape, both_strands)
        repeated = np.flatnonzero(hits > in_targets.total / len(targets))
        control_shares = _arcsine_transform(in_controls.count(shape, both_strands)[repeated], in_controls.total)
        z_scores = (_arcsine_transform(hits[repeated], in_targets.total) - control_shares) / deviation
        best = np.arange(len(z_scores))
        if len(best) > _WORDS_PER_SHAPE:
            best = np.argpartition(-z_scores, _WORDS_PER_SHAPE)[:_WORDS_PER_SHAPE]
        return [(float(z_scores[index]), shape, repeated[index]) for index in best if z_scores[index] > 0]

    words = []
    for done, best in enumerate(context.map(find_best_words, shapes), 1):
        words += best
        context.report.progress(done / len(shapes))
    words = sorted(words, reverse=True)[: _WORDS_PER_SEED * count]
    matrices = [_word_to_matrix(shape, word, letters) for _, shape, word in words]
    share, background = _SEED_LETTER_SHARE, targets.frequencies(both_strands)
    return [
        Seed(ProbabilityMatrix(share * matrices[index] + (1 - share) * background), words[index][0])
        for index in select_distinct(matrices, both_strands, DUPLICATE_SEED_SIMILARITY)[:count]
    ]


def select_distinct(matrices: list[ProbabilityMatrix], both_strands: bool, max_similarity: float) -> list[int]:
    """The indices of those that are unlike every earlier one that is kept."""
    if not matrices:
        return []
    letters = matrices[0].shape[1]
    padded = np.full((len(matrices), max(map(len, matrices)), letters), 1 / letters)  # one width is quickest to compare
    for rows, matrix in zip(padded, matrices, strict=True):
        rows[: len(matrix)] = matrix
    are_alike = similarity_matrix(list(padded), list(padded), np.full(len(padded), both_strands)) >= max_similarity
    kept: list[int] = []
    for index in range(len(matrices)):
        if not are_alike[index, kept].any():
            kept.append(index)
    return kept


def _list_shapes(letters: int, max_width: int) -> list[WordShape]:
    """For nucleotides, words of 5 to 8 letters and pairs of 3. Larger alphabets have shorter words."""
    longest = max(int(np.log(_MAX_WORD_TABLE) / np.log(letters)), 3)
    half = max(longest * 3 // 8, 1)
    shapes = {WordShape(size // 2, 0, size - size // 2) for size in range(max(2 * half - 1, 2), longest + 1)}
    shapes |= {WordShape(half, gap, half) for gap in range(1, _MAX_GAP + 1)}
    fitting = sorted(shape for shape in shapes if shape.span <= max_width)
    return fitting or [WordShape(max(max_width // 2, 1), 0, (max_width + 1) // 2)]


@cache
def _canonical_indices(letters: int, size: int, both_strands: bool) -> NDArray[np.int32]:
    """For each word's index, the lesser of it and its reverse complement's."""
    indices = np.arange(letters**size, dtype=np.int32)
    if not both_strands:
        return indices
    reverse_complements = indices[::-1].reshape([letters] * size).T.ravel()
    return np.minimum(indices, reverse_complements)


def _arcsine_transform(hits: NDArray[np.float32], count: float) -> NDArray[np.float32]:
    """Anscombe's arcsin sqrt((hits + 3/8) / (count + 3/4)), on which scale a share's variance is 1 / (4 count)."""
    return np.arcsin(np.sqrt(np.minimum((hits + 0.375) / (count + 0.75), 1)))


def _word_to_matrix(shape: WordShape, word: int, letters: int) -> ProbabilityMatrix:
    matrix = np.full((shape.span, letters), 1 / letters)
    columns = [*range(shape.left), *range(shape.left + shape.gap, shape.span)]
    matrix[columns] = np.eye(letters)[list(np.unravel_index(word, [letters] * len(columns)))]
    return ProbabilityMatrix(matrix)
