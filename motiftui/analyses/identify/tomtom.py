"""A motif's best matches in a database, with Tomtom's p-values (Gupta et al. 2007).

Tomtom takes any distance between columns. By the Euclidean one, two flat columns match perfectly, so every spaced
motif matches every other. Here, with u the uniform column, query column q is at

    w(q) |q - t|^2 / (|q - u|^2 + |t - u|^2)

from t. A flat t is then as far from q as an unrelated one, and w(q), which rises with |q - u|, is 0 for a flat q.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.identify.kernels import (
    BINS,
    MAX_DISTANCE,
    PLACEMENT_BITS,
    best_placements,
    choose_strands,
    column_distances,
    distance_distributions,
    span_tails,
    target_pvalues,
)
from motiftui.model.errors import InputError
from motiftui.model.matrices import ProbabilityMatrix, reverse_complement
from motiftui.model.motif import Motif
from motiftui.model.names.matches import MIN_SIMILARITY, WIDEST, Match
from motiftui.model.sequences import offsets_of
from motiftui.stats.comparison.naming import is_near_tie
from motiftui.stats.comparison.similarity import id_and_name

_MIN_COLUMNS = 500  # a smaller database is too poor a sample of columns to measure chance by
_FLAT_RADIUS = 0.25  # |q - u| that a genome's GC share, or the noise of twenty sites, gives a flat column
_MOST_TIED = 200  # with the last match; a flat motif ties with the whole database
_MOST_CANDIDATES = 30  # enough to hold each taxonomic group's best


class _Hit(NamedTuple):
    target: int  # the index in the database
    log10_pvalue: float
    offset: int
    strand: int
    similarity: float


class Database:
    """Known motifs, in the layout that the kernels read."""

    def __init__(self, database: Sequence[Motif]) -> None:
        self.database = database
        matrices = [motif.matrix for motif in database]
        widths = np.fromiter(map(len, matrices), np.int64)
        _check_width(int(widths.max()))
        self.order = np.argsort(-widths, kind="stable")
        self.widths = widths[self.order]
        self.starts = offsets_of(np.bincount(widths)[:0:-1].cumsum()[::-1])
        firsts = offsets_of(widths)[self.order]
        layout = np.concatenate([firsts[:count] + position for position, count in enumerate(np.diff(self.starts))])
        rows = np.concatenate(matrices)
        norms = _squared_norms(rows)
        self.target_norms = np.add.reduceat(norms, offsets_of(widths)[:-1])[self.order]
        rows, self.norms = rows.take(layout, axis=0), norms[layout]
        if len(rows) < _MIN_COLUMNS:
            rows = np.concatenate([rows, _random_columns(_MIN_COLUMNS - len(rows), rows.shape[1])])
            self.norms = _squared_norms(rows)
        self.columns = np.ascontiguousarray(_pad_letters(rows).T)

    def find_matches(self, motif: Motif, most: int) -> list[Match]:
        """The best `most`, and any similar ones with an E-value under 1, which a name may need. Best first."""
        _check_width(motif.width)
        strands = 2 if motif.alphabet.double_stranded else 1
        pvalues, placements = self._compare(motif.matrix, strands)
        count = max(most, min(int(np.count_nonzero(pvalues * len(pvalues) < 1)), _MOST_CANDIDATES))
        cutoff = np.partition(pvalues, min(count, len(pvalues)) - 1)[:count].max()
        chosen = np.flatnonzero(pvalues <= cutoff)
        chosen = chosen[np.argsort(pvalues[chosen], kind="stable")[: count + _MOST_TIED]]
        hits = self._place(motif.matrix, chosen, pvalues[chosen], placements)

        def rank(hit: _Hit) -> tuple[float, bool, float, int]:
            # Databases hold one matrix under several names: of those, a motif's own comes first.
            other_name = not _same_name(motif, self.database[hit.target])
            return round(hit.log10_pvalue, 9), other_name, -hit.similarity, hit.target

        hits.sort(key=rank)
        further = [hit for hit in hits[most:count] if hit.similarity >= MIN_SIMILARITY]
        return [self._to_match(hit, hits[0], strands) for hit in hits[:most] + further]

    def _place(
        self,
        matrix: ProbabilityMatrix,
        targets: NDArray[np.intp],
        pvalues: NDArray[np.float64],
        best: NDArray[np.int32],
    ) -> list[_Hit]:
        """Where each of these targets lies against the query, and how similar it is there."""
        centred, chosen = matrix - 1 / matrix.shape[1], np.empty((3, len(targets)))
        query = np.array([centred, centred[::-1, ::-1]])
        choose_strands(query, self.columns, self.starts, self.widths, targets, best, chosen)
        strands, offsets = chosen[:2].astype(int)
        lengths = np.sqrt(np.vdot(centred, centred) * self.target_norms[targets])
        similarities = np.minimum(chosen[2] / np.maximum(lengths, 1e-6), 1).round(6)
        columns = self.order[targets], np.log10(np.maximum(pvalues, 1e-300)), offsets, strands, similarities
        return list(map(_Hit, *(column.tolist() for column in columns)))

    def _to_match(self, hit: _Hit, best: _Hit, strands: int) -> Match:
        target = self.database[hit.target]
        return Match(
            *id_and_name(target),
            log10_pvalue=hit.log10_pvalue,
            log10_evalue=hit.log10_pvalue + math.log10(len(self.database)),
            offset=hit.offset,
            strand=hit.strand,
            similarity=hit.similarity,
            near_tie=hit is not best and is_near_tie(hit, best),
            family=target.family,
            matrix=target.matrix,
            taxon=target.taxon,
            one_strand=strands == 1,
        )

    def _compare(self, matrix: ProbabilityMatrix, strands: int) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        """Each target's p-value, and its best placement on each strand."""
        width, total, targets = len(matrix), self.columns.shape[1], len(self.widths)
        rows = np.concatenate([matrix, reverse_complement(matrix)]) if strands == 2 else matrix
        query, norms = _pad_letters(rows), _squared_norms(rows)
        sharpest = math.sqrt(1 - 1 / matrix.shape[1])
        scales = (np.sqrt(norms) - _FLAT_RADIUS).clip(0) * np.float32(MAX_DISTANCE / 2 / (sharpest - _FLAT_RADIUS))
        distances, probabilities = np.empty((len(query), total), np.uint8), np.empty((width, BINS))
        strand_medians = np.empty(len(query), np.int16)
        column_distances(query, scales, norms, self.columns, self.norms, np.empty(total, np.float32), distances)
        distance_distributions(distances, scales, np.zeros((8, 136), np.int32), probabilities, strand_medians)
        medians = strand_medians[:width]

        best = np.full((strands, targets), -(2**31), np.int32)
        best_placements(distances, strand_medians, self.starts, strands, np.zeros(targets, np.int16), best)
        scores = best.max(axis=0) >> PLACEMENT_BITS

        floor, longest = min(int(scores.min()), 0), min(width, len(self.starts) - 1)
        highest = int(np.sort(medians)[-longest:].sum()) - floor
        tails, pvalues = np.zeros((2, longest + 1, highest + 1)), np.empty(targets)
        work = np.empty((2, highest + BINS + MAX_DISTANCE))
        span_tails(probabilities, medians, floor, work, tails)
        target_pvalues(tails, width, strands, self.widths, scores - floor, pvalues)
        return pvalues, best


def _same_name(a: Motif, b: Motif) -> bool:
    return a.id == b.id if a.id and b.id else a.name == b.name


def _squared_norms(rows: NDArray[np.float64]) -> NDArray[np.float32]:
    """|row - u|^2, kept above 0."""
    return np.maximum(np.einsum("ij,ij->i", rows, rows) - 1 / rows.shape[1], 1e-9).astype(np.float32)


def _pad_letters(rows: NDArray[np.float64]) -> NDArray[np.float32]:
    padded = np.zeros((len(rows), -(-rows.shape[1] // 4) * 4), np.float32)
    padded[:, : rows.shape[1]] = rows
    return padded


def _random_columns(count: int, letters: int) -> NDArray[np.float64]:
    """From nearly pure to nearly flat, as in real motifs."""
    rng = np.random.default_rng(0)
    draws = rng.gamma(np.geomspace(0.1, 20, count)[:, None] / letters, size=(count, letters)) + 1e-300
    return draws / draws.sum(axis=1, keepdims=True)


def _check_width(width: int) -> None:
    if width > WIDEST:
        raise InputError(f"A motif is {width:,} positions wide: the limit for matching is {WIDEST}.")
