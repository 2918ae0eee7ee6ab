"""The windows of a set that match a pattern."""

import math
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.motifs.patterns import Pattern
from motiftui.model.matrices import WeightMatrix
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.runtime.context import Context
from motiftui.scanning.patterns.kernels import fill_edit_costs, prepend_element
from motiftui.scanning.windows import Windows, concatenate_windows, find_windows

# A match's key orders it by its errors, then by how many of those are insertions or deletions, then by its length.
_ERROR, _INDEL = 1 << 40, 1 << 20
_MIN_LETTERS_TO_SEED = 20_000  # in a smaller set, searching for a seed first saves no time
_MAX_SEED_PROBABILITY = 0.02  # a seed that matches more windows than this share filters too little


def match_pattern(
    pattern: Pattern, sequences: SequenceSet, both_strands: bool, context: Context | None = None, mismatches: int = 0
) -> Windows:
    """In order of start, scored as minus the errors. A window that matches on both strands comes once.

    A pattern whose length varies gives the shortest match from each start. Only a rigid one takes `mismatches`.
    """
    if pattern.rigid:
        penalties = np.where(_allowed_letters(pattern, sequences)[:, :-1], 0.0, -1.0)
        weights = WeightMatrix(np.repeat(penalties, [each.least for each in pattern.elements], axis=0))
        return find_windows(weights, -mismatches, sequences, both_strands, context)
    if pattern.at_start or pattern.at_end or len(sequences.codes) < _MIN_LETTERS_TO_SEED:
        return _match_strands(pattern, sequences, both_strands)
    regions, shifts = _find_seed_regions(pattern, sequences, both_strands, context)
    found = _match_strands(pattern, regions, both_strands)
    return found.shift(shifts[found.sequence_indices(regions)])


def match_approximately(
    pattern: Pattern, sequences: SequenceSet, both_strands: bool, errors: int, edits: bool
) -> Windows:
    """The best match that ends on each letter. A score is minus the errors, less a little for each indel."""
    limit = (errors + 1) * _ERROR
    indel = _ERROR + _INDEL if edits else limit
    keys, found = np.empty(len(sequences.codes), np.int64), []
    strands = (1, -1) if both_strands else (1,)
    for strand in strands:
        oriented = pattern if strand > 0 else pattern.reverse_complement(sequences.alphabet)
        allowed = np.repeat(_allowed_letters(oriented, sequences), [each.most for each in oriented.elements], axis=0)
        substitutions = np.ascontiguousarray(np.where(allowed.T, 1, _ERROR + 1))
        deletions = np.array(
            [indel if copy < each.least else 0 for each in oriented.elements for copy in range(each.most)]
        )
        costs = substitutions, deletions, indel + 1, limit
        fill_edit_costs(
            sequences.codes, sequences.offsets, *costs, oriented.at_start, np.empty(len(allowed) + 1, np.int64), keys
        )
        ends = np.flatnonzero(keys < limit) + 1
        if oriented.at_end:
            ends = np.intersect1d(ends, sequences.offsets)
        costs_of, lengths = np.divmod(keys[ends - 1], _INDEL)
        scores = -(costs_of // _INDEL + costs_of % _INDEL / (errors + 1))
        found.append(Windows(ends - lengths, ends, np.full(len(ends), strand, np.int8), scores))
    return _drop_duplicates(concatenate_windows(found))


def _find_seed_regions(
    pattern: Pattern, sequences: SequenceSet, both_strands: bool, context: Context | None
) -> tuple[SequenceSet, NDArray[np.int64]]:
    """The stretches around the pattern's rarest rigid part, and how far each lies from its place in the set."""

    def match_probability(part: Pattern) -> float:
        return math.prod((len(each.codes) / sequences.alphabet.size) ** each.least for each in part.elements)

    runs = groupby(pattern.elements, lambda each: each.least == each.most)
    seed = min((Pattern(tuple(run)) for rigid, run in runs if rigid), key=match_probability, default=Pattern(()))
    if match_probability(seed) > _MAX_SEED_PROBABILITY:
        return sequences, np.zeros(len(sequences), np.int64)
    hits = match_pattern(seed, sequences, both_strands, context)
    indices = hits.sequence_indices(sequences)
    starts = np.maximum(hits.end - pattern.longest, sequences.offsets[indices])
    ends = np.minimum(hits.start + pattern.longest, sequences.offsets[indices + 1])
    starts_region = starts >= np.concatenate([[0], ends[:-1]])
    starts, ends = starts[starts_region], ends[np.roll(starts_region, -1)]
    offsets = offsets_of(ends - starts)
    shifts = starts - offsets[:-1]
    codes = sequences.codes[np.arange(offsets[-1]) + np.repeat(shifts, ends - starts)]
    return SequenceSet(sequences.alphabet, codes, offsets, ()), shifts


def _match_strands(pattern: Pattern, sequences: SequenceSet, both_strands: bool) -> Windows:
    found = [_match_flexible(pattern, sequences)]
    if both_strands:
        total = len(sequences.codes)
        reverse_matches = _match_flexible(pattern, sequences.other_strand())
        found.append(
            Windows(
                total - reverse_matches.end,
                total - reverse_matches.start,
                -reverse_matches.strand,
                reverse_matches.score,
            )
        )
    return _drop_duplicates(concatenate_windows(found))


def _match_flexible(pattern: Pattern, sequences: SequenceSet) -> Windows:
    shifts = np.arange(len(sequences))
    firsts, lasts = sequences.offsets[:-1] + shifts, sequences.offsets[1:] + shifts
    ends = np.arange(len(sequences.codes) + len(sequences), dtype=np.int32)
    if pattern.at_end:
        ends[:] = -1
        ends[lasts] = lasts
    spare = np.empty_like(ends)
    for element, allowed in zip(pattern.elements[::-1], _allowed_letters(pattern, sequences)[::-1], strict=True):
        prepend_element(sequences.codes, sequences.offsets, allowed, element.least, element.most, ends, spare)
        ends, spare = spare, ends
    starts = firsts[ends[firsts] >= 0] if pattern.at_start else np.flatnonzero(ends >= 0)
    indices = np.searchsorted(lasts, starts)
    return Windows(starts - indices, ends[starts] - indices, np.ones(len(starts), np.int8), np.zeros(len(starts)))


def _allowed_letters(pattern: Pattern, sequences: SequenceSet) -> NDArray[np.bool_]:
    """Shape (elements, letters + 1); the last column is the unknown letter."""
    codes = range(sequences.alphabet.size + 1)
    return np.array([[code in element.codes for code in codes] for element in pattern.elements])


def _drop_duplicates(windows: Windows) -> Windows:
    """Sorted, with the best of those that cover the same letters."""
    windows = windows.take(np.lexsort((-windows.strand, -windows.score, windows.end, windows.start)))
    return windows.take((np.diff(windows.start, prepend=-1) != 0) | (np.diff(windows.end, prepend=-1) != 0))
