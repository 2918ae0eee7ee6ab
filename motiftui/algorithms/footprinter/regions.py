"""From the tables' solutions to regions of the sequences."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.footprinter.labels import Integers, Words
from motiftui.algorithms.footprinter.tables import Floats, Table, trace_back
from motiftui.model.sequences import ranges


class Solutions(NamedTuple):
    words: NDArray[np.int32]  # a column for each species; -1 where it has none
    scores: Integers
    spans: Floats


class Regions(NamedTuple):
    """Best first. Each has a column for each species, with its place in the text, or -1 where it has none."""

    starts: Integers
    ends: Integers
    scores: Integers  # of the best solution in it
    spans: Floats
    merged: Integers
    ranks: Integers  # equal for regions that are equally good


def trace_solutions(tables: list[Table], species: int, most: int) -> Solutions:
    """All solutions, or else an equal number from each entry, so that repeats do not displace the rest."""
    choice_counts = np.concatenate([table.choice_counts[:, 0] for table in tables])
    scores = np.concatenate([table.scores for table in tables])
    spans = np.concatenate([table.spans for table in tables])
    quota = most
    while quota > 1 and np.minimum(choice_counts, quota).sum() > most:
        quota //= 2
    counts = np.minimum(choice_counts, quota).astype(np.int64)
    counts[np.lexsort((scores, -spans))[most:]] = 0
    words = np.full((counts.sum(), species), -1, np.int32)
    done = 0
    for table, own in zip(tables, np.split(counts, np.cumsum([len(table) for table in tables])), strict=False):
        entries = np.repeat(np.arange(len(own)), own)
        trace_back(table, entries, ranges(np.zeros_like(own), own), most, words[done : done + len(entries)])
        done += len(entries)
    return Solutions(words, np.repeat(scores, counts), np.repeat(spans, counts))


def orient_solutions(solutions: Solutions, words: list[Words]) -> Solutions:
    """Of a solution and its reverse complement, the one with more words on the given strand."""
    given = solutions.words
    reverse_complements = np.column_stack(
        [np.append(each.reverse_complements, -1)[given[:, index]] for index, each in enumerate(words)]
    )
    forward = [np.append(each.forward > 0, 0) for each in words]
    votes = np.column_stack(
        [is_on[given[:, index]] - is_on[reverse_complements[:, index]] for index, is_on in enumerate(forward)]
    )
    tie_breakers = np.column_stack([votes.sum(axis=1), votes, reverse_complements - given])
    flipped = tie_breakers[np.arange(len(tie_breakers)), (tie_breakers != 0).argmax(axis=1)] < 0
    chosen = np.where(flipped[:, None], reverse_complements, given).astype(np.int32)
    firsts = _group_rows(chosen)[0]
    return Solutions(chosen[firsts], solutions.scores[firsts], solutions.spans[firsts])


def merge_regions(solutions: Solutions, words: list[Words], text: StrandText, width: int, merge: bool) -> Regions:
    """Solutions merge where they overlap, in the same species and with the same shift in each."""
    starts, ends = _place_words(solutions.words, words, text)
    present = starts >= 0
    first_starts = starts[np.arange(len(starts)), present.argmax(axis=1)]
    diagonals = (
        _group_rows(np.where(present, starts - first_starts[:, None], -1))[1] if merge else np.arange(len(starts))
    )
    order = np.lexsort((first_starts, diagonals))
    apart = (np.diff(diagonals[order], prepend=-1) != 0) | (np.diff(first_starts[order], prepend=0) >= width)
    cuts = np.flatnonzero(apart)
    starts, ends = np.minimum.reduceat(starts[order], cuts), np.maximum.reduceat(ends[order], cuts)
    scores = np.minimum.reduceat(solutions.scores[order], cuts)
    log_expected = _log_expected_counts(starts, scores, text, width)
    lengths = (ends - starts).sum(axis=1)
    ranks = _group_rows(np.column_stack([-lengths, np.round(log_expected * 1e6).astype(np.int64)]))[1]
    best = np.lexsort((first_starts[order[cuts]], ranks))
    merged, spans = np.diff(cuts, append=len(order)), solutions.spans[order[cuts]]
    return Regions(starts[best], ends[best], scores[best], spans[best], merged[best], ranks[best])


def _group_rows(rows: NDArray[np.integer]) -> tuple[Integers, Integers]:
    """One index of each distinct row, and each row's number among those, which are sorted by the last column first."""
    order = np.lexsort(rows.T)
    is_first = np.append(True, np.diff(rows[order], axis=0).any(axis=1))
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = np.cumsum(is_first) - 1
    return order[is_first], numbers


def _place_words(chosen: NDArray[np.int32], words: list[Words], text: StrandText) -> tuple[Integers, Integers]:
    """A word that occurs several times is placed nearest to where the other species have theirs."""
    lengths = text.sequences.lengths
    shares, weights = np.zeros((2, len(chosen)))
    columns = [(np.flatnonzero(column >= 0), column[column >= 0].astype(np.int64)) for column in chosen.T]
    for (rows, column), each, length in zip(columns, words, lengths, strict=True):
        once = each.forward[column] == 1
        shares[rows] += np.where(once, each.nearest(column, np.zeros_like(column)), 0) / max(length, 1)
        weights[rows] += once
    starts, ends = np.full((2, *chosen.shape), -1)
    for record, (rows, column) in enumerate(columns):
        targets = np.rint(lengths[record] * shares[rows] / np.maximum(weights[rows], 1)).astype(np.int64)
        starts[rows, record] = text.bounds[record] + words[record].nearest(column, targets)
        ends[rows, record] = starts[rows, record] + words[record].lengths[column]
    return starts, ends


def _log_expected_counts(starts: Integers, scores: Integers, text: StrandText, width: int) -> Floats:
    """Up to a constant, the log of roughly how many solutions as good unrelated sequences would hold.

    For n species and d mutations: (windows / 4^width)^n * (choices of species) * (3 width (2n - 3))^d / d!,
    where 2n - 3 counts the branches. `starts` has shape (regions, records); the result has shape (regions,).
    """
    species, records = (starts >= 0).sum(axis=1), starts.shape[1]
    inverted = (starts > text.bounds[:-1] + text.sequences.lengths).sum(axis=1)
    log_factorials = np.array([math.lgamma(number + 1) for number in range(records + width + 1)])
    windows = max(text.sequences.shape.mean_length - width + 1, 1)
    each_species = min(math.log(windows) - width * math.log(4), -1.0)
    # The ways to choose the species that have it on the given strand, on the other, and not at all.
    subsets = -log_factorials[[species - inverted, inverted, records - species]].sum(axis=0)
    return species * each_species + subsets + scores * np.log(3 * width * (2 * species - 3)) - log_factorials[scores]
