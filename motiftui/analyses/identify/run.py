"""Naming motifs: their best matches in a database, by Tomtom's method."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.identify.kernels import (
    BINS,
    MAX_DISTANCE,
    PLACEMENT_BITS,
    best_placements,
    column_distances,
    distance_distributions,
    span_tails,
    target_pvalues,
)
from motiftui.analyses.identify.result import QueryMatches, Result
from motiftui.analyses.identify.spec import Options
from motiftui.analyses.inputs import Inputs
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError
from motiftui.model.matches import Match
from motiftui.model.matrices import ProbabilityMatrix, reverse_complement
from motiftui.model.motif import Motif
from motiftui.model.sequences import offsets_of
from motiftui.runtime.context import Context
from motiftui.stats.similarity import correlation, id_and_name

WIDEST = 300
_MIN_COLUMNS = 500  # a smaller database is too poor a sample of columns to measure chance by
_TIED_SHARE = 0.75  # of the best match's log p-value
_TIED_SIMILARITY = 0.02


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    found = identify(inputs.plain_motifs(), inputs.plain_motifs("database"), context, most=options.top)
    return Result([QueryMatches(query, matches) for query, matches in zip(inputs.motifs["motifs"], found, strict=True)])


def identify(
    motifs: Sequence[Motif], database: Sequence[Motif], context: Context | None = None, *, most: int = 10
) -> list[list[Match]]:
    """For each motif, its best matches, best first. RNA is compared with DNA, but on the given strand alone."""
    if not motifs:
        return []
    context = context or Context()
    library = _Library(database, _common_alphabet(motifs, database))
    matches = []
    for each in context.map(lambda motif: library.find_matches(motif, most), motifs):
        matches.append(each)
        context.report.progress(len(matches) / len(motifs), "matching")
    return matches


class _Hit(NamedTuple):
    target: int  # the index in the database
    log10_pvalue: float
    offset: int
    strand: int
    similarity: float


class _Library:
    """A database, in the layout that the kernels read."""

    def __init__(self, database: Sequence[Motif], alphabet: Alphabet) -> None:
        self.database = database
        matrices = [motif.matrix for motif in database]
        widths = np.fromiter(map(len, matrices), np.int64)
        _check_width(int(widths.max()))
        self.order = np.argsort(-widths, kind="stable")
        self.widths = widths[self.order]
        self.starts = offsets_of(np.bincount(widths)[:0:-1].cumsum()[::-1])
        firsts = offsets_of(widths)[self.order]
        layout = np.concatenate([firsts[:count] + position for position, count in enumerate(np.diff(self.starts))])
        rows = np.concatenate(matrices).take(layout, axis=0)
        if len(rows) < _MIN_COLUMNS:
            rows = np.concatenate([rows, _random_columns(_MIN_COLUMNS - len(rows), alphabet.size)])
        self.columns = np.ascontiguousarray(_pad_letters(rows).T)

    def find_matches(self, motif: Motif, most: int) -> list[Match]:
        _check_width(motif.width)
        strands = 2 if motif.alphabet.double_stranded else 1
        pvalues, placements = self._compare(motif.matrix, strands)
        cutoff = np.partition(pvalues, min(most, len(pvalues)) - 1)[:most].max()
        chosen = np.flatnonzero(pvalues <= cutoff)
        count = motif.width + len(self.starts) - 2
        hits = []
        for pvalue, index, placement in zip(
            pvalues[chosen].tolist(), self.order[chosen].tolist(), placements[chosen].tolist(), strict=True
        ):
            target = self.database[index]
            reverse, steps = divmod(strands * count - 1 - placement, count)
            if reverse:
                strand, offset, matrix = -1, steps + 1 - target.width, reverse_complement(target.matrix)
            else:
                strand, offset, matrix = 1, motif.width - 1 - steps, target.matrix
            log10_pvalue = math.log10(min(max(pvalue, 1e-300), 1.0))
            hits.append(_Hit(index, log10_pvalue, offset, strand, correlation(motif.matrix, matrix, offset)))

        def rank(hit: _Hit) -> tuple[float, float, bool, int]:
            # Databases hold one matrix under several names: of those, a motif's own comes first.
            other_name = not _same_name(motif, self.database[hit.target])
            return round(hit.log10_pvalue, 9), -round(hit.similarity, 12), other_name, hit.target

        hits.sort(key=rank)
        return [self._to_match(hit, hits[0]) for hit in hits[:most]]

    def _to_match(self, hit: _Hit, best: _Hit) -> Match:
        target = self.database[hit.target]
        close_pvalue = hit.log10_pvalue < _TIED_SHARE * best.log10_pvalue
        close_similarity = hit.similarity > best.similarity - _TIED_SIMILARITY
        return Match(
            *id_and_name(target),
            log10_pvalue=hit.log10_pvalue,
            log10_evalue=hit.log10_pvalue + math.log10(len(self.database)),
            offset=hit.offset,
            strand=hit.strand,
            similarity=hit.similarity,
            near_tie=hit is not best and (close_pvalue or close_similarity),
            family=target.family,
            matrix=target.matrix,
        )

    def _compare(self, matrix: ProbabilityMatrix, strands: int) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        """Each target's p-value and best placement."""
        width, total, targets = len(matrix), self.columns.shape[1], len(self.widths)
        query = _pad_letters(np.concatenate([matrix, reverse_complement(matrix)]) if strands == 2 else matrix)
        distances, probabilities = np.empty((len(query), total), np.uint8), np.empty((width, BINS))
        strand_medians = np.empty(len(query), np.int16)
        column_distances(query, self.columns, np.empty(total, np.float32), distances)
        distance_distributions(distances, np.zeros((4, 256), np.int32), probabilities, strand_medians)
        medians = strand_medians[:width]

        best = np.full(targets, -(2**31), np.int32)
        best_placements(distances, strand_medians, self.starts, strands, np.zeros(targets, np.int16), best)
        scores = best >> PLACEMENT_BITS

        floor, longest = min(int(scores.min()), 0), min(width, len(self.starts) - 1)
        highest = int(np.sort(medians)[-longest:].sum()) - floor
        tails, pvalues = np.zeros((2, longest + 1, highest + 1)), np.empty(targets)
        work = np.empty((2, highest + BINS + MAX_DISTANCE))
        span_tails(probabilities, medians, floor, work, tails)
        target_pvalues(tails, width, strands, self.widths, scores - floor, pvalues)
        return pvalues, best & ((1 << PLACEMENT_BITS) - 1)


def _common_alphabet(motifs: Sequence[Motif], database: Sequence[Motif]) -> Alphabet:
    if not database:
        raise InputError("The database holds no motifs.")
    ours, theirs = ({id(motif.alphabet): motif.alphabet for motif in each}.values() for each in (motifs, database))
    for a, b in product(set(ours), set(theirs)):
        if not a.suits(b):
            raise InputError(f"The motifs are {a.name}, but the database holds {b.name} motifs.")
    return motifs[0].alphabet


def _same_name(a: Motif, b: Motif) -> bool:
    return a.id == b.id if a.id and b.id else a.name == b.name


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
