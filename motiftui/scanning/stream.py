"""A scan as a stream of sites in order of position, with memory that does not grow with the sequences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from motiftui.model.results.hits import Hits, join_hits
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.batches import Batch, Chunks, split_batches
from motiftui.scanning.matrices.finder import MatrixFinder
from motiftui.scanning.patterns.finder import PatternFinder, keep_best_variants
from motiftui.scanning.windows import check_hits

# A batch is as large as these allow.
_BATCH_LETTERS = 1 << 20
_BATCH_WORK = 1 << 28  # letters times motifs
_BATCH_SITES = 25_000  # expected by chance
_HELD_SITES = 500_000  # while q-values are found; with more, the sequences are scanned twice

_Counted = tuple[Hits, NDArray[np.int64] | int]  # a batch's sites, and each matrix's tests if they were counted


@dataclass(frozen=True, eq=False)
class Scanner:
    """The first motifs are the matrix finder's, and each pattern has its own index."""

    matrices: MatrixFinder | None
    patterns: Sequence[PatternFinder] = ()
    density: float = 0.0  # the sites expected by chance at each letter
    order: NDArray[np.int64] | None = None  # the index to give each motif instead

    def collect(self, source: SequenceSet | Chunks, context: Context, letters: float = np.inf) -> Hits:
        """All the sites in memory, up to the limit."""
        return join_hits(list(self.stream(source, context, letters, hold=True)))

    def stream(
        self,
        source: SequenceSet | Chunks,
        context: Context,
        letters: float = np.inf,
        *,
        qvalues: bool = True,
        hold: bool = False,
    ) -> Iterator[Hits]:
        """With `qvalues`, which rest on every site, none comes until all are counted.

        `letters` is roughly how many the chunks have, for progress. `hold` says that the caller keeps every site.
        """
        total = len(source.codes) if isinstance(source, SequenceSet) else letters
        search = partial(self._search, source, context, total, hold)
        found: Iterable[Hits]
        if self.matrices and qvalues:
            found = _add_qvalues(self.matrices, search, np.inf if hold else _HELD_SITES)
        else:
            found = (hits for hits, _ in search(False, 0.0, 1.0))
        if any(each.approximate for each in self.patterns):
            found = keep_best_variants(found)
        for hits in found:
            yield hits if self.order is None else replace(hits, motifs=self.order[hits.motifs])
        context.report.progress(1.0, "scanning")

    def _search(
        self,
        source: SequenceSet | Chunks,
        context: Context,
        total: float,
        hold: bool,
        count_tests: bool,
        begin: float,
        end: float,
    ) -> Iterator[_Counted]:
        finders: list[MatrixFinder | PatternFinder] = [*filter(None, [self.matrices]), *self.patterns]
        margins = [each.margin for each in finders]
        margin = None if None in margins else max(filter(None, margins), default=0)
        motifs = len(self.patterns) + (len(self.matrices.motifs) if self.matrices else 0)
        size = min(_BATCH_LETTERS, _BATCH_WORK // motifs, int(_BATCH_SITES / max(self.density, 1e-9)) + 1)

        def search_batch(batch: Batch) -> tuple[Batch, Hits, NDArray[np.int64] | int]:
            hits = join_hits([each.find(batch) for each in finders])
            tests = self.matrices.count_tests(batch) if self.matrices and count_tests else 0
            return batch, hits.sorted() if len(finders) > 1 else hits, tests

        read = sites = 0
        for batch, hits, tests in context.map(search_batch, split_batches(source, size, margin)):
            read, sites = read + len(batch.owned), sites + len(hits)
            if hold:
                check_hits(sites)
            done = begin + (end - begin) * min(read / total, 1)
            context.report.progress(done, f"scanning {batch.names[batch.first_record]}")
            yield hits, tests


def _add_qvalues(
    finder: MatrixFinder, search: Callable[[bool, float, float], Iterator[_Counted]], most_held: float
) -> Iterator[Hits]:
    def find_levels(hits: Hits) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
        of_matrix = hits.motifs < len(finder.motifs)
        return of_matrix, finder.levels(hits.motifs[of_matrix], hits.scores[of_matrix])

    counts, tests = np.zeros(finder.level_count, np.int64), np.zeros(len(finder.motifs), np.int64)
    held: list[Hits] = []
    sites = 0
    for hits, batch_tests in search(True, 0.0, 0.5):
        np.add.at(counts, find_levels(hits)[1], 1)
        tests += batch_tests
        sites += len(hits)
        held.append(hits)
        if sites > most_held:
            held.clear()
    qvalues = finder.log10_qvalues(counts, tests)
    for hits in held or (hits for hits, _ in search(False, 0.5, 1.0)):
        of_matrix, levels = find_levels(hits)
        hits.log10_qvalues[of_matrix] = qvalues[levels]
        yield hits
