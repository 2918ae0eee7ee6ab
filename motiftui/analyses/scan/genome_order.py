"""Sorting the sites of peaks by their places in the genome, as they stream."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.model.results.hits import Hits, join_hits
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin, genome_starts


class GenomeOrder:
    """By chromosome and start, as `sort -k1,1 -k2,2n` has it."""

    def __init__(self, origins: Sequence[Origin], lengths: NDArray[np.int64]) -> None:
        self._starts, self._lengths = genome_starts(origins), lengths
        self._reverse = np.array([origin.strand < 0 for origin in origins])

    def sort(self, hits: Hits) -> Hits:
        return hits.take(np.lexsort((hits.sites["end"] - hits.sites["start"], self._locate(hits))))

    def stream(self, sequences: SequenceSet, scan: Callable[[SequenceSet], Iterable[Hits]]) -> Iterator[Hits]:
        """Scan the sequences in order of origin. They may overlap, so a site waits until none can come before it."""
        order = np.argsort(self._starts, kind="stable")
        waiting = join_hits([])
        for hits in filter(len, scan(sequences.subset(order))):
            hits.sites["sequence"] = order[hits.sites["sequence"]]
            waiting = self.sort(join_hits([waiting, replace(hits, names=sequences.names)]))
            cut = int(np.searchsorted(self._locate(waiting), self._starts[hits.sites["sequence"][-1]]))
            yield waiting.take(slice(cut))
            waiting = waiting.take(slice(cut, None))
        yield waiting

    def _locate(self, hits: Hits) -> NDArray[np.int64]:
        indices, sites = hits.sites["sequence"], hits.sites
        offsets = np.where(self._reverse[indices], self._lengths[indices] - sites["end"], sites["start"])
        return self._starts[indices] + offsets
