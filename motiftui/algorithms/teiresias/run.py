"""TEIRESIAS, cut into one task for each first symbol and the gap after it."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from motiftui.algorithms.common.strand_text import Coverage
from motiftui.algorithms.teiresias.kernels import CHECKED, COUNT, DEPTH, SYMBOL, WIDTH, grow_patterns
from motiftui.algorithms.teiresias.patterns import MOST_CELLS, MOST_SITES, Patterns, PatternSpace
from motiftui.algorithms.teiresias.spec import CURE, MOST_LISTED, Parameters
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_BATCH_STEPS = 10_000_000  # between two reports of progress
_SPARE_STEPS = 5e9  # what a search may take beyond several times its estimate
_STEPS_A_SECOND = 1e9
_POOL_PATTERNS, _POOL_SITES = 5000, 250_000  # the best patterns, among which distinct ones are sought
_VARIANT_SHARE = 0.5


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    search = _Search(sequences, parameters, context)
    best = search.enumerate_patterns()
    motifs = search.list_motifs(best)
    literals, window, quorum = search.space.density
    notes = []
    if not motifs:
        notes.append(
            f"No <{literals},{window}> pattern is in {quorum:,} {parameters.support}. "
            "Lower the quorum or literals, or widen the window."
        )
    elif len(motifs) < search.total:
        note = f"Found {search.total:,} maximal patterns and listed {len(motifs):,}"
        if search.distinct:
            note += ", leaving out variants of better ones"
        if parameters.motifs:
            advice = "Use --motifs 0 to list all."
        else:
            advice = (
                f"A run keeps at most {MOST_LISTED:,} patterns, {MOST_SITES:,} sites or {MOST_CELLS:,} matrix cells."
            )
        notes.append(f"{note}. {advice}")
    if parameters.strands == "both" and not parameters.motifs:
        notes.append("Matches on both strands count. Use --strands given for the patterns of one strand.")
    if search.space.spans_unknown:
        notes.append("A match with a wildcard on a lone X counts towards the quorum, but is not listed as a site.")
    details = {"maximal patterns": search.total, "literals": literals, "window": window, "quorum": quorum}
    return Result(motifs, notes, details)


class _Search:
    def __init__(self, sequences: SequenceSet, parameters: Parameters, context: Context) -> None:
        self.space = PatternSpace(sequences, parameters)
        self.context = context
        self.wanted = min(parameters.motifs or MOST_LISTED, MOST_LISTED)
        self.distinct = parameters.motifs > 0 and not parameters.variants
        pool = min(_POOL_PATTERNS, _POOL_SITES // self.space.density.quorum)
        self.limit = max(self.wanted, pool) if self.distinct else self.wanted
        self.total = 0
        self.fraction = 0.0
        self.log10_evalue_cutoff = math.inf  # no pattern with a higher E-value can still be kept
        self.steps_left = _SPARE_STEPS + parameters.estimate(sequences.shape).seconds * _STEPS_A_SECOND
        if parameters.force:
            self.steps_left = math.inf

    def enumerate_patterns(self) -> Patterns:
        space, report = self.space, self.context.report
        literals, window, _ = space.density
        tasks = list(product(range(len(space.more_specific) - 1), range(1, window - literals + 2)))
        parts: list[Patterns] = []
        best_log10_evalue, held, size = math.inf, 0, 0
        for done, (count, found) in enumerate(self.context.map(self._run_task, tasks), 1):
            self.total += count
            self.fraction = 0.9 * done / len(tasks)
            parts.append(found)
            held, size = held + len(found), size + len(found.data)
            if held > 2 * self.limit or size > MOST_CELLS:
                parts = [self._trim(parts)]
                held, size = len(parts[0]), len(parts[0].data)
            if len(found) and found.log10_evalues[0] < best_log10_evalue:
                best_log10_evalue = found.log10_evalues[0]
                motifs = space.build_motifs(found.take(np.arange(1)))
                report.found(motifs)
                report.progress(self.fraction, "growing patterns", score=-best_log10_evalue, best=motifs[0].matrix)
        report.progress(0.9, "ranking")
        return space.select_best(parts, self.limit)

    def list_motifs(self, best: Patterns) -> list[Motif]:
        if self.distinct:
            coverage, chosen = Coverage(self.space.text.sequences), []
            for index, sites in enumerate(self.space.list_sites(best)):
                if coverage.share(sites) < _VARIANT_SHARE:
                    coverage.add(sites)
                    chosen.append(index)
                    if len(chosen) == self.wanted:
                        break
            best = best.take(np.array(chosen, np.int64))
        return self.space.build_motifs(best)

    def _run_task(self, task: tuple[int, int]) -> tuple[int, Patterns]:
        total = 0
        parts: list[Patterns] = []
        for found in self._grow_batches(*task):
            total += len(found)
            parts.append(found.take(np.flatnonzero(found.log10_evalues <= self.log10_evalue_cutoff)))
            if len(parts) > 16:
                parts = [self._trim(parts)]
        return total, self.space.select_best(parts, self.limit)

    def _trim(self, parts: list[Patterns]) -> Patterns:
        best = self.space.select_best(parts, self.limit)
        if len(best) < sum(map(len, parts)):
            self.log10_evalue_cutoff = min(self.log10_evalue_cutoff, best.log10_evalues[-1])
        return best

    def _grow_batches(self, symbol: int, gap: int) -> Iterator[Patterns]:
        space, text = self.space, self.space.text
        pool = np.flatnonzero((space.symbols_of >> symbol & 1 == 1)[text.codes]).astype(np.int32)
        count, longest, symbols = len(pool), text.sequences.shape.longest + 1, len(space.more_specific)
        stack = np.zeros((1, CHECKED + 1), np.int64)
        stack[0, [COUNT, DEPTH, SYMBOL]] = count, 1, symbol
        scratch = np.empty((symbols, count), np.int32), np.empty(symbols, np.int64), *np.empty((2, longest), np.int64)
        outputs = np.empty((20_000, WIDTH + 1), np.int64), np.empty(500_000 + count + longest, np.int32)
        inputs = text.codes, text.sequence_of, text.bounds, space.symbols_of, space.more_specific, space.complement_of
        settings = *space.density, space.by_sequence, gap, _BATCH_STEPS
        height = 1 if count >= space.density.quorum else 0
        has_capacity = False
        window = space.density.window
        while height:
            if not has_capacity:
                top = int(stack[height - 1, : COUNT + 1].sum())
                capacity = window * int(stack[height - 1, COUNT]) * (symbols - len(space.background))
                stack, pool = _enlarge(stack, height, height + window * symbols), _enlarge(pool, top, top + capacity)
            height, written, steps, has_capacity = grow_patterns(
                *inputs, *settings, height, stack, pool, *scratch, *outputs
            )
            rows = outputs[0][:written]
            self.steps_left -= _BATCH_STEPS - steps + 50 * written + 10 * int(rows[:, [COUNT, WIDTH]].sum())
            if self.steps_left < 0:
                raise InputError(
                    "These sequences are so similar, or so repetitive, that their patterns are too many to list. "
                    f"{CURE}, or use --force."
                )
            self.context.report.progress(self.fraction, "growing patterns")
            if written:
                yield space.score(rows, outputs[1])


def _enlarge(array: np.ndarray, used: int, needed: int) -> np.ndarray:
    if needed <= len(array):
        return array
    larger = np.empty((2 * needed, *array.shape[1:]), array.dtype)
    larger[:used] = array[:used]
    return larger
