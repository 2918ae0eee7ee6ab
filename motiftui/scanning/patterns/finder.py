"""The sites of a pattern, a batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from motiftui.formats.motifs.patterns import LONGEST_PATTERN, Pattern
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import ParameterError
from motiftui.model.results.hits import Hits, join_hits
from motiftui.model.sites import site_spans
from motiftui.model.spans import overlaps_earlier
from motiftui.scanning.batches import Batch
from motiftui.scanning.patterns.matching import match_approximately, match_pattern
from motiftui.scanning.windows import Windows, check_hits, select_non_overlapping


@dataclass(frozen=True)
class PatternFinder:
    pattern: Pattern
    both_strands: bool
    mismatches: int = 0
    edits: int = 0
    motif: int = 0  # the index that its sites are given

    @property
    def approximate(self) -> bool:
        """Whether errors meet a length that varies, so that each match has many overlapping variants."""
        return self.edits > 0 or (self.mismatches > 0 and not self.pattern.rigid)

    @property
    def margin(self) -> int | None:
        """None where it needs whole sequences."""
        if self.pattern.at_start or self.pattern.at_end or self.pattern.longest > LONGEST_PATTERN:
            return None
        return self.pattern.longest + self.edits

    def check(self, alphabet: Alphabet) -> None:
        if self.mismatches and self.edits:
            raise ParameterError("edits", "already count mismatches: give one or the other")
        name, errors = ("edits", self.edits) if self.edits else ("mismatches", self.mismatches)
        letters = sum(each.least for each in self.pattern.elements if len(each.codes) < alphabet.size)
        if not 0 <= errors < max(letters, 1):
            most = max(letters - 1, 0)
            raise ParameterError(name, f"must be from 0 to {most}: with more, this pattern matches anything")
        if errors and self.pattern.longest > LONGEST_PATTERN:
            raise ParameterError(name, "cannot be used with a gap of any length: give its range, as in x(0,50)")

    def find(self, batch: Batch) -> Hits:
        """A score is the number of errors; of an approximate match, plus a fraction for its indels."""
        if self.approximate:
            errors = self.edits or self.mismatches
            found = match_approximately(self.pattern, batch.sequences, self.both_strands, errors, self.edits > 0)
        else:
            found = match_pattern(self.pattern, batch.sequences, self.both_strands, None, self.mismatches)
        return batch.locate(found._replace(score=abs(found.score)).take(batch.select_owned(found)), self.motif)


def keep_best_variants(stream: Iterable[Hits]) -> Iterator[Hits]:
    """Of overlapping approximate matches, the best. The last run of them waits, as the next batch may extend it."""
    waiting = join_hits([])
    for hits in stream:
        waiting = join_hits([waiting, hits])
        check_hits(len(waiting))
        breaks = np.flatnonzero(~overlaps_earlier(*site_spans(waiting.sites)))
        cut = int(breaks.max(initial=0))
        yield _drop_overlaps(waiting.take(slice(cut)))
        waiting = waiting.take(slice(cut, None))
    yield _drop_overlaps(waiting)


def _drop_overlaps(hits: Hits) -> Hits:
    kept = hits.take(select_non_overlapping(Windows(*site_spans(hits.sites), hits.sites["strand"], -hits.scores)))
    np.floor(kept.scores, out=kept.scores)
    return kept
