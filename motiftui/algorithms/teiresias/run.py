"""TEIRESIAS, cut into one task for each first symbol and the gap after it."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from motiftui.algorithms.common.strand_text import Coverage
from motiftui.algorithms.teiresias.kernels import CHECKED, COUNT, DEPTH, SYMBOL, WIDTH, grow
from motiftui.algorithms.teiresias.patterns import MOST_CELLS, MOST_SITES, Catalogue, Patterns
from motiftui.algorithms.teiresias.spec import CURE, MOST_LISTED, Parameters
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_STEPS = 10_000_000  # between two reports of progress
_SPARE_STEPS = 5e9  # what a search may take beyond several times its estimate
_STEPS_A_SECOND = 1e9
_POOL_PATTERNS, _POOL_SITES = 5000, 250_000  # the best patterns, among which distinct ones are sought
_VARIANT_SHARE = 0.5


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    search = _Search(sequences, parameters, context)
    best = search.complete()
    motifs = search.listed(best)
    literals, window, quorum = search.catalogue.density
    notes = []
    if not motifs:
        notes.append(
            f"No <{literals},{window}> pattern is in {quorum:,} {parameters.support}. "
            "Lower the quorum or literals, or widen the window."
        )
    elif len(motifs) < search.total:
        notes.append(
            f"Found {search.total:,} maximal patterns and listed {len(motifs):,}"
            + (", leaving out variants of better ones. " if search.distinct else ". ")
            + (
                "Use --motifs 0 to list all."
                if parameters.motifs
                else f"A run keeps {MOST_LISTED:,} patterns, {MOST_SITES:,} sites or {MOST_CELLS:,} matrix cells."
            )
        )
    if parameters.strands == "both" and not parameters.motifs:
        notes.append("Matches on both strands count. Use --strands given for the patterns of one strand.")
    if search.catalogue.spans_unknown:
        notes.append("A match with a wildcard on a lone X counts towards the quorum, but is not listed as a site.")
    details = {"maximal patterns": search.total, "literals": literals, "window": window, "quorum": quorum}
    return Result(motifs, notes, details)


class _Search:
    def __init__(self, sequences: SequenceSet, parameters: Parameters, context: Context) -> None:
        self.catalogue = Catalogue(sequences, parameters)
        self.context = context
        self.wanted = min(parameters.motifs or MOST_LISTED, MOST_LISTED)
        self.distinct = parameters.motifs > 0 and not parameters.variants
        pool = min(_POOL_PATTERNS, _POOL_SITES // self.catalogue.density.quorum)
        self.limit = max(self.wanted, pool) if self.distinct else self.wanted
        self.total = 0
        self.fraction = 0.0
        self.worst = math.inf  # no pattern with a higher E-value can still be kept
        self.steps_left = _SPARE_STEPS + parameters.estimate(sequences.shape).seconds * _STEPS_A_SECOND
        if parameters.force:
            self.steps_left = math.inf

    def complete(self) -> Patterns:
        catalogue, report = self.catalogue, self.context.report
        literals, window, _ = catalogue.density
        tasks = list(product(range(len(catalogue.finer) - 1), range(1, window - literals + 2)))
        parts: list[Patterns] = []
        leader, held, size = math.inf, 0, 0
        for done, (count, found) in enumerate(self.context.map(self._task, tasks), 1):
            self.total += count
            self.fraction = 0.9 * done / len(tasks)
            parts.append(found)
            held, size = held + len(found), size + len(found.data)
            if held > 2 * self.limit or size > MOST_CELLS:
                parts = [self._trimmed(parts)]
                held, size = len(parts[0]), len(parts[0].data)
            if len(found) and found.log10_evalues[0] < leader:
                leader = found.log10_evalues[0]
                motifs = catalogue.motifs(found.take(np.arange(1)))
                report.found(motifs)
                report.progress(self.fraction, "growing patterns", score=-leader, best=motifs[0].matrix)
        report.progress(0.9, "ranking")
        return catalogue.best(parts, self.limit)

    def listed(self, best: Patterns) -> list[Motif]:
        if self.distinct:
            coverage, chosen = Coverage(self.catalogue.text.sequences), []
            for index, sites in enumerate(self.catalogue.sites(best)):
                if coverage.share(sites) < _VARIANT_SHARE:
                    coverage.add(sites)
                    chosen.append(index)
                    if len(chosen) == self.wanted:
                        break
            best = best.take(np.array(chosen, np.int64))
        return self.catalogue.motifs(best)

    def _task(self, task: tuple[int, int]) -> tuple[int, Patterns]:
        total = 0
        parts: list[Patterns] = []
        for found in self._batches(*task):
            total += len(found)
            parts.append(found.take(np.flatnonzero(found.log10_evalues <= self.worst)))
            if len(parts) > 16:
                parts = [self._trimmed(parts)]
        return total, self.catalogue.best(parts, self.limit)

    def _trimmed(self, parts: list[Patterns]) -> Patterns:
        best = self.catalogue.best(parts, self.limit)
        if len(best) < sum(map(len, parts)):
            self.worst = min(self.worst, best.log10_evalues[-1])
        return best

    def _batches(self, symbol: int, gap: int) -> Iterator[Patterns]:
        catalogue, text = self.catalogue, self.catalogue.text
        pool = np.flatnonzero((catalogue.symbols_of >> symbol & 1 == 1)[text.codes]).astype(np.int32)
        count, longest, symbols = len(pool), text.sequences.shape.longest + 1, len(catalogue.finer)
        stack = np.zeros((1, CHECKED + 1), np.int64)
        stack[0, [COUNT, DEPTH, SYMBOL]] = count, 1, symbol
        scratch = np.empty((symbols, count), np.int32), np.empty(symbols, np.int64), *np.empty((2, longest), np.int64)
        outputs = np.empty((20_000, WIDTH + 1), np.int64), np.empty(500_000 + count + longest, np.int32)
        inputs = text.codes, text.owners, text.bounds, catalogue.symbols_of, catalogue.finer, catalogue.opposite
        settings = *catalogue.density, catalogue.by_sequence, gap, _STEPS
        height, roomy = int(count >= catalogue.density.quorum), False
        window = catalogue.density.window
        while height:
            if not roomy:
                top = int(stack[height - 1, : COUNT + 1].sum())
                room = window * int(stack[height - 1, COUNT]) * (symbols - len(catalogue.background))
                stack, pool = _grown(stack, height, height + window * symbols), _grown(pool, top, top + room)
            height, written, steps, roomy = grow(*inputs, *settings, height, stack, pool, *scratch, *outputs)
            rows = outputs[0][:written]
            self.steps_left -= _STEPS - steps + 50 * written + 10 * int(rows[:, [COUNT, WIDTH]].sum())
            if self.steps_left < 0:
                raise InputError(
                    "These sequences are so alike, or so repetitive, that their patterns are too many to list. "
                    f"{CURE}, or use --force."
                )
            self.context.report.progress(self.fraction, "growing patterns")
            if written:
                yield catalogue.scored(rows, outputs[1])


def _grown(array: np.ndarray, used: int, needed: int) -> np.ndarray:
    if needed <= len(array):
        return array
    larger = np.empty((2 * needed, *array.shape[1:]), array.dtype)
    larger[:used] = array[:used]
    return larger
