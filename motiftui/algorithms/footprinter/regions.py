"""From the tables' solutions to regions of the sequences."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.footprinter.labels import Integers, Words
from motiftui.algorithms.footprinter.tables import Floats, Table, trace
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


def traced(tables: list[Table], species: int, most: int) -> Solutions:
    """All solutions, or else an even number from each entry, so that repeats do not crowd out the rest."""
    ways, scores, spans = map(np.concatenate, zip(*((t.ways[:, 0], t.scores, t.spans) for t in tables), strict=True))
    quota = most
    while quota > 1 and np.minimum(ways, quota).sum() > most:
        quota //= 2
    counts = np.minimum(ways, quota).astype(np.int64)
    counts[np.lexsort((scores, -spans))[most:]] = 0
    words = np.full((counts.sum(), species), -1, np.int32)
    done = 0
    for table, own in zip(tables, np.split(counts, np.cumsum([len(table) for table in tables])), strict=False):
        entries = np.repeat(np.arange(len(own)), own)
        trace(table, entries, ranges(0 * own, own), most, words[done : done + len(entries)])
        done += len(entries)
    return Solutions(words, np.repeat(scores, counts), np.repeat(spans, counts))


def one_strand(solutions: Solutions, words: list[Words]) -> Solutions:
    """Of a solution and its reverse complement, the one with more words on the given strand."""
    given = solutions.words
    opposite = np.column_stack([np.append(each.opposite, -1)[given[:, at]] for at, each in enumerate(words)])
    forward = [np.append(each.forward > 0, 0) for each in words]
    votes = np.column_stack([is_on[given[:, at]] - is_on[opposite[:, at]] for at, is_on in enumerate(forward)])
    reasons = np.column_stack([votes.sum(axis=1), votes, opposite - given])
    flipped = reasons[np.arange(len(reasons)), (reasons != 0).argmax(axis=1)] < 0
    chosen = np.where(flipped[:, None], opposite, given).astype(np.int32)
    firsts = _groups(chosen)[0]
    return Solutions(chosen[firsts], solutions.scores[firsts], solutions.spans[firsts])


def regions_of(solutions: Solutions, words: list[Words], text: StrandText, width: int, merge: bool) -> Regions:
    """Solutions merge where they overlap, in the same species and with the same shift in each."""
    starts, ends = _placed(solutions.words, words, text)
    present = starts >= 0
    leads = starts[np.arange(len(starts)), present.argmax(axis=1)]
    diagonals = _groups(np.where(present, starts - leads[:, None], -1))[1] if merge else np.arange(len(starts))
    order = np.lexsort((leads, diagonals))
    apart = (np.diff(diagonals[order], prepend=-1) != 0) | (np.diff(leads[order], prepend=0) >= width)
    cuts = np.flatnonzero(apart)
    starts, ends = np.minimum.reduceat(starts[order], cuts), np.maximum.reduceat(ends[order], cuts)
    scores = np.minimum.reduceat(solutions.scores[order], cuts)
    chances = _log_chances(starts, scores, text, width)
    lengths = (ends - starts).sum(axis=1)
    ranks = _groups(np.column_stack([-lengths, np.round(chances * 1e6).astype(np.int64)]))[1]
    best = np.lexsort((leads[order[cuts]], ranks))
    merged, spans = np.diff(cuts, append=len(order)), solutions.spans[order[cuts]]
    return Regions(starts[best], ends[best], scores[best], spans[best], merged[best], ranks[best])


def _groups(rows: NDArray[np.integer]) -> tuple[Integers, Integers]:
    """One index of each distinct row, and each row's number among those, which are sorted by the last column first."""
    order = np.lexsort(rows.T)
    is_first = np.append(True, np.diff(rows[order], axis=0).any(axis=1))
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = np.cumsum(is_first) - 1
    return order[is_first], numbers


def _placed(chosen: NDArray[np.int32], words: list[Words], text: StrandText) -> tuple[Integers, Integers]:
    """A word that occurs several times is placed nearest to where the other species have theirs."""
    lengths = text.sequences.lengths
    shares, weights = np.zeros((2, len(chosen)))
    columns = [(np.flatnonzero(column >= 0), column[column >= 0].astype(np.int64)) for column in chosen.T]
    for (rows, column), each, length in zip(columns, words, lengths, strict=True):
        once = each.forward[column] == 1
        shares[rows] += once * each.nearest(column, 0 * column) / max(length, 1)
        weights[rows] += once
    starts, ends = np.full((2, *chosen.shape), -1)
    for record, (rows, column) in enumerate(columns):
        targets = np.rint(lengths[record] * shares[rows] / np.maximum(weights[rows], 1)).astype(np.int64)
        starts[rows, record] = text.bounds[record] + words[record].nearest(column, targets)
        ends[rows, record] = starts[rows, record] + words[record].lengths[column]
    return starts, ends


def _log_chances(starts: Integers, scores: Integers, text: StrandText, width: int) -> Floats:
    """Roughly how many solutions as good unrelated sequences would hold: it weighs species against mutations."""
    species, records = (starts >= 0).sum(axis=1), starts.shape[1]
    inverted = (starts > text.bounds[:-1] + text.sequences.lengths).sum(axis=1)
    log_factorials = np.array([math.lgamma(number + 1) for number in range(records + width + 1)])
    windows = max(text.sequences.shape.mean_length - width + 1, 1)
    each_species = min(math.log(windows) - width * math.log(4), -1.0)
    # The ways to choose the species that have it on the given strand, on the other, and not at all.
    subsets = -log_factorials[[species - inverted, inverted, records - species]].sum(axis=0)
    return species * each_species + subsets + scores * np.log(3 * width * (2 * species - 3)) - log_factorials[scores]
