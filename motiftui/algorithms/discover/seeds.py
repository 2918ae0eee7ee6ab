"""Starting points: the words and gapped words that are most enriched in the targets over the controls."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.kernels import count_sequences_with_words
from motiftui.algorithms.discover.settings import SHARED
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.similarity import align

_UNKNOWN = -(1 << 29)  # a half-word with an unknown letter; stays negative when any other half is added

WordIndices = dict[int, NDArray[np.int32]]  # by word length, the index of the word at each position


class WordShape(NamedTuple):
    left: int
    gap: int
    right: int

    @property
    def span(self) -> int:
        return self.left + self.gap + self.right


def find_seeds(
    targets: SequenceSet, controls: list[SequenceSet], both_strands: bool, max_width: int, count: int, context: Context
) -> list[ProbabilityMatrix]:
    """Up to `count` dissimilar words, as matrices. A word is ranked by its lowest enrichment over any control."""
    letters = targets.alphabet.size
    shapes = _list_shapes(letters, min(max_width, int(targets.lengths.max())))
    longest_half = max(max(shape.left, shape.right) for shape in shapes)
    target_halves = index_words(targets, longest_half)
    control_halves = [index_words(control, longest_half) for control in controls]

    def find_best_words(shape: WordShape) -> list[tuple[float, WordShape, int]]:
        hits = count_words(targets, target_halves, shape, both_strands)
        repeated = np.flatnonzero(hits > 1)
        control_shares = [
            _arcsine_transform(count_words(control, halves, shape, both_strands)[repeated], len(control))
            for control, halves in zip(controls, control_halves, strict=True)
        ]
        enrichments = _arcsine_transform(hits[repeated], len(targets)) - np.max(control_shares, axis=0)
        best = np.argsort(-enrichments, kind="stable")[: SHARED.words_per_shape]
        return [(enrichments[index], shape, repeated[index]) for index in best if enrichments[index] > 0]

    words = []
    for done, best in enumerate(context.map(find_best_words, shapes), 1):
        words += best
        context.report.progress(done / len(shapes))
    seeds: list[ProbabilityMatrix] = []
    for _, shape, word in sorted(words, reverse=True):
        matrix = _word_to_matrix(shape, word, letters)
        if all(align(matrix, other, both_strands).similarity < SHARED.duplicate_seed_similarity for other in seeds):
            seeds.append(matrix)
            if len(seeds) == count:
                break
    share, background = SHARED.seed_letter_share, targets.frequencies(both_strands)
    return [share * seed + (1 - share * seed.sum(axis=1, keepdims=True)) * background for seed in seeds]


def index_words(sequences: SequenceSet, max_length: int) -> WordIndices:
    """A word's index is its codes read as the digits of a number."""
    codes = sequences.codes.astype(np.int32)
    codes[sequences.codes == sequences.alphabet.unknown] = _UNKNOWN
    words = {1: codes}
    for size in range(2, max_length + 1):
        words[size] = np.maximum(words[size - 1][:-1], -1) * np.int32(sequences.alphabet.size) + codes[size - 1 :]
        words[size][words[size] < 0] = _UNKNOWN
    return words


def count_words(sequences: SequenceSet, halves: WordIndices, shape: WordShape, both_strands: bool) -> NDArray[np.int32]:
    """How many sequences contain each word of this shape; shape (letters ** (left + right),)."""
    letters = sequences.alphabet.size
    canonical = _canonical_indices(letters, shape.left + shape.right, both_strands)
    tally = np.zeros((len(canonical), 2), np.int32)
    lefts = halves[shape.left] * np.int32(letters**shape.right)
    lefts[halves[shape.left] < 0] = _UNKNOWN
    shift = shape.left + shape.gap
    count_sequences_with_words(lefts, halves[shape.right], sequences.offsets, shift, shape.span, canonical, tally)
    return tally[:, 0]


def _list_shapes(letters: int, max_width: int) -> list[WordShape]:
    """For nucleotides, words of 5 to 8 letters and pairs of 3; for proteins, words of 2 to 4 and gapped triples."""
    longest = max(int(np.log(SHARED.max_word_table) / np.log(letters)), 3)
    gapped_size = max(longest * 3 // 4, 2)
    shapes = {WordShape(size // 2, 0, size - size // 2) for size in range(max(gapped_size - 1, 2), longest + 1)}
    for left in (gapped_size // 2, gapped_size - gapped_size // 2):
        shapes |= {WordShape(left, gap, gapped_size - left) for gap in range(1, SHARED.max_gap + 1)}
    fitting = sorted(shape for shape in shapes if shape.span <= max_width)
    return fitting or [WordShape(max_width // 2, 0, (max_width + 1) // 2)]


@cache
def _canonical_indices(letters: int, size: int, both_strands: bool) -> NDArray[np.int32]:
    """For each word's index, the lesser of it and its reverse complement's."""
    indices = np.arange(letters**size, dtype=np.int32)
    if not both_strands:
        return indices
    reverse_complements = indices[::-1].reshape([letters] * size).T.ravel()
    return np.minimum(indices, reverse_complements)


def _arcsine_transform(hits: NDArray[np.int32], count: int) -> NDArray[np.float64]:
    """Anscombe's arcsin sqrt((hits + 3/8) / (count + 3/4)), on which scale every share has about the same variance."""
    return np.arcsin(np.sqrt((hits + 0.375) / (count + 0.75)))


def _word_to_matrix(shape: WordShape, word: int, letters: int) -> ProbabilityMatrix:
    columns = np.eye(letters)[list(np.unravel_index(word, [letters] * (shape.left + shape.right)))]
    return ProbabilityMatrix(np.insert(columns, [shape.left] * shape.gap, 1 / letters, axis=0))
