"""Reducing a scan to one cell for each sequence and motif."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.inputs import Inputs
from motiftui.analyses.presence.result import Cells, Result
from motiftui.analyses.scan.search import plan_search
from motiftui.analyses.scan.spec import SiteOptions
from motiftui.model.errors import InputError
from motiftui.model.results.hits import Hits, join_hits
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context

_MOST_CELLS = 30_000_000
_ENOUGH_TO_JUDGE, _MARGIN = 0.05, 1.5  # as multiples of that: the cells so far, and those that they foretell


class _Spans(NamedTuple):
    """Cells, or parts of them, with the stretch from the start of each one's first site to the end of its last."""

    best: Sites
    motifs: NDArray[np.int32]
    scores: NDArray[np.float32]
    counts: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]


def run(options: SiteOptions, inputs: Inputs, context: Context) -> Result:
    target, motifs = inputs.set(), inputs.motifs.get("motifs", [])
    sequences = target.sequences
    search = plan_search(options, inputs, context, sequences)
    cells = tabulate_hits(search.stream(qvalues=False), sequences)
    labels = [each.label for each in motifs] or [options.pattern or ""]
    names = list(sequences.names)
    return Result(labels, motifs, cells, names, sequences.lengths, target.origins, target.id, search.notes)


def tabulate_hits(stream: Iterable[Hits], sequences: SequenceSet) -> Cells:
    """The stream is in order of sequence and start, so only the last sequence so far can gain sites."""
    unfinished, finished, count = _spans_of(join_hits([])), [], 0
    for hits in filter(len, stream):
        merged = _merge(_join([unfinished, _spans_of(hits)]))
        cut = int(np.searchsorted(merged.best["sequence"], hits.sites["sequence"][-1]))
        finished.append([field[:cut] for field in merged[:4]])
        unfinished = _Spans._make(field[cut:] for field in merged)
        count += cut
        _check_size(count, int(hits.sites["sequence"][-1]) + 1, sequences)
    return Cells(*map(np.concatenate, zip(*finished, unfinished[:4], strict=True)))


def _check_size(cells: int, scanned: int, sequences: SequenceSet) -> None:
    """Refuses a table that is on course to be far too large, by the cells in the first `scanned` sequences."""
    share = max(scanned / len(sequences), sequences.offsets[scanned] / sequences.offsets[-1])
    if cells > _MOST_CELLS or (cells > _ENOUGH_TO_JUDGE * _MOST_CELLS and cells > _MARGIN * share * _MOST_CELLS):
        raise InputError(
            f"The table would have more than {_MOST_CELLS:,} filled cells, which is the limit. "
            "Use a smaller p-value, or fewer motifs or sequences."
        )


def _spans_of(hits: Hits) -> _Spans:
    motifs, scores, counts = hits.motifs.astype(np.int32), hits.scores.astype(np.float32), np.ones(len(hits), np.int32)
    return _Spans(hits.sites, motifs, scores, counts, hits.sites["start"], hits.sites["end"])


def _join(parts: Iterable[_Spans]) -> _Spans:
    return _Spans._make(map(np.concatenate, zip(*parts, strict=True)))


def _merge(parts: _Spans) -> _Spans:
    """Into one for each sequence and motif. The parts of each come in order of start."""
    keys = parts.best["sequence"].astype(np.int64) << 32 | parts.motifs
    order = np.argsort(keys, kind="stable")
    best, motifs, scores, counts, starts, ends = _Spans._make(field[order] for field in parts)
    is_first = np.diff(keys[order], prepend=-1) != 0
    firsts, cells = np.flatnonzero(is_first), is_first.cumsum() - 1
    reach = np.maximum.accumulate(cells << 32 | ends)
    counts[1:] -= (cells << 32 | starts)[1:] < reach[:-1]
    # A pattern has no p-values, and its best site has the fewest errors.
    badness = np.nan_to_num(np.where(np.isnan(best["log10_pvalue"]), scores, best["log10_pvalue"]))
    winners = np.flatnonzero(badness == np.minimum.reduceat(badness, firsts)[cells])
    winners = winners[np.searchsorted(winners, firsts)]
    totals = np.add.reduceat(counts, firsts, dtype=np.int32)
    return _Spans(
        best[winners], motifs[firsts], scores[winners], totals, starts[firsts], np.maximum.reduceat(ends, firsts)
    )
