"""What gibbs, greedy and anneal share: the choice of width, several motifs in turn, and reporting."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from motiftui.algorithms.common.alignment.alignments import Alignment, Chain, PaddedSequences, Scoring
from motiftui.algorithms.common.alignment.spec import SiteSpec, starting_widths
from motiftui.algorithms.common.profile import profile_motif
from motiftui.model.errors import InputError
from motiftui.model.matrices import ProbabilityMatrix, column_entropies
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context, Item
from motiftui.scanning.masks import mask_sites
from motiftui.stats.background import estimate_background
from motiftui.stats.evalue import log_product_pvalue
from motiftui.units import format_count

_MAX_RESIZINGS = 4
# With more sites than this, a flank that holds next to no information is significant, and so is a long, vague stretch
# of biased letters. Widths and motifs are therefore compared as if they had no more.
_MAX_EFFECTIVE_SITES = 40


class Candidate(NamedTuple):
    sites: Sites
    details: dict[str, Any]
    log10_evalue: float  # of a word; of a profile, `_scaled_log10_evalue`, which only ranks motifs
    word: str | None = None  # the consensus, where that and not the profile is significant

    @classmethod
    def of(cls, padded: PaddedSequences, alignment: Alignment, details: dict[str, Any]) -> "Candidate":
        return cls(padded.sites_of(alignment), details, _scaled_log10_evalue(padded, alignment))


@dataclass(eq=False)
class SearchTask:
    """The search for one motif, or a part of it, which spans `first` to `last` of the progress bar."""

    padded: PaddedSequences
    widths: range
    rng: np.random.Generator
    context: Context
    stage: str
    first: float
    last: float
    done: float = 0.0

    def part(self, first: float, last: float, stage: str = "") -> "SearchTask":
        span = self.last - self.first
        stage = f"{self.stage}: {stage}" if stage else self.stage
        return replace(self, stage=stage, first=self.first + first * span, last=self.first + last * span, done=0.0)

    def seeds(self, count: int) -> list[int]:
        return self.rng.integers(1 << 63, size=count).tolist()

    def chain(self, scoring: Scoring, start: Alignment, seed: int = 0, count: int | None = None) -> Chain:
        return Chain(self.padded, scoring, start, seed, count, self.report_progress)

    def report_progress(self, score: float | None = None, best: ProbabilityMatrix | None = None) -> None:
        fraction = self.first + self.done * (self.last - self.first)
        self.context.report.progress(fraction, self.stage, score=score, best=best)

    def report_best(self, done: float, best: Alignment) -> None:
        self.done = done
        matrix = ProbabilityMatrix(self.padded.counts(best) / max(best.size, 1))
        self.report_progress(score=float(column_entropies(matrix, self.padded.background).sum()), best=matrix)

    def best_of(self, search: Callable[[Item], Alignment], items: Sequence[Item]) -> Alignment:
        """The best result of a search from each item, on all threads."""
        best = None
        for done, found in enumerate(self.context.map(search, items), 1):
            self.done = done / len(items)
            if best is None or found.score > best.score:
                best = found
                self.report_best(self.done, best)
        assert best is not None
        return best


def find_motifs(
    sequences: SequenceSet,
    parameters: SiteSpec,
    context: Context,
    find: Callable[[SearchTask], Candidate],
    model: str = "oops",
    markov_order: int = 0,
) -> Result:
    """Find motifs in turn, masking the sites of each in the search for the next."""
    both_strands = parameters.strands == "both"
    size = sequences.alphabet.size
    background = np.full(size, 1 / size) if parameters.background == "uniform" else sequences.frequencies(both_strands)
    widths, rng = parameters.widths(sequences.shape), np.random.default_rng(parameters.seed)
    markov = estimate_background(sequences, markov_order, both_strands) if markov_order else None
    ranked: list[tuple[float, Motif]] = []
    notes, masked = [], sequences
    for number in range(parameters.motifs):
        padded = PaddedSequences(masked, both_strands, background, rng, markov)
        usable = range(widths.start, min(widths.stop, padded.max_width + 1))
        if not usable and not ranked:
            raise InputError(f"Fewer than two sequences have {widths.start} known letters in a row. Lower the width.")
        if not usable:
            notes.append(f"After {format_count(number, 'motif')} the sequences had no room for another.")
            break
        stage = f"Motif {number + 1} of {parameters.motifs}"
        found = find(
            SearchTask(
                padded, usable, rng, context, stage, number / parameters.motifs, (number + 1) / parameters.motifs
            )
        )
        sites, width = found.sites, int(found.sites["end"][0] - found.sites["start"][0])
        motif = profile_motif(sequences, sites, width, both_strands, model, background=background, context=context)
        details = {"sequences with a site": len(motif.sites)} | found.details
        if found.word:
            details["log10 E-value as a profile"] = round(motif.log10_evalue or 0, 2)
            motif = replace(motif, consensus=found.word, log10_evalue=found.log10_evalue)
            notes.append(f"{found.word} stands out as a word with mismatches, so its E-value is the word's.")
        elif model == "oops" and not ranked and len(sites) < len(sequences):
            notes.append(
                f"{format_count(len(sequences) - len(sites), 'sequence')} had no room for a site of width {width}."
            )
        ranked.append((found.log10_evalue, replace(motif, details=details)))
        ranked.sort(key=lambda pair: pair[0])
        context.report.found([motif for _, motif in ranked])
        masked = mask_sites(masked, sites)
    return Result([motif for _, motif in ranked], notes)


def best_over_widths(
    task: SearchTask,
    search: Callable[[SearchTask, int], Alignment],
    climb: Callable[[SearchTask, Alignment], Alignment],
) -> Alignment:
    """Search at a few widths, fit the ends of each result, and keep the best."""
    widths = starting_widths(task.widths)
    found = []
    for index, width in enumerate(widths):
        part = task.part(index / len(widths), (index + 1) / len(widths), f"width {width}")
        found.append(resize(part, search(part, width), climb))
    return min(found, key=partial(_scaled_log10_evalue, task.padded))


def resize(task: SearchTask, alignment: Alignment, climb: Callable[[SearchTask, Alignment], Alignment]) -> Alignment:
    """Trim or extend the ends, and let the sites settle, until the width stays."""
    task.done = 1
    for _ in range(_MAX_RESIZINGS if len(task.widths) > 1 else 0):
        offset, width = _best_columns(task.padded, alignment, task.widths)
        if (offset, width) == (0, alignment.width):
            break
        alignment = climb(task, task.padded.shift_columns(alignment, offset, width))
    task.report_best(1, alignment)
    return alignment


def _best_columns(padded: PaddedSequences, alignment: Alignment, widths: range) -> tuple[int, int]:
    """The offset and width of the run of columns, in and around an alignment, whose E-value is best."""
    reach = min(widths[-1] - 1, 15)
    counts = padded.counts(alignment, reach)
    # A site that ends at an unknown letter or at its sequence's end says nothing for the columns beyond.
    counts = counts + (alignment.size - counts.sum(axis=1, keepdims=True)) * padded.background
    sites = min(alignment.size, _MAX_EFFECTIVE_SITES)
    significance = padded.significance(len(alignment.sites))
    sums = np.append(0, significance.log_column_pvalues(counts * (sites / alignment.size)).cumsum())
    choices = []
    for width in range(widths.start, min(widths.stop, len(sums))):
        firsts = np.arange(max(reach - width + 1, 0), min(reach + alignment.width, len(sums) - width))
        products = sums[firsts + width] - sums[firsts]
        choices.append((products.min(), int(firsts[products.argmin()]) - reach, width))
    products, offsets, tried = zip(*choices, strict=True)
    best = log_product_pvalue(products, tried).argmin()
    return offsets[best], tried[best]


def _scaled_log10_evalue(padded: PaddedSequences, alignment: Alignment) -> float:
    """A log10 E-value, of the alignment scaled down to at most `_MAX_EFFECTIVE_SITES` sites. Lower is better."""
    counts, sites, significance = padded.counts(alignment), alignment.size, padded.significance(len(alignment.sites))
    scale = min(_MAX_EFFECTIVE_SITES / sites, 1)
    pvalue = log_product_pvalue(significance.log_column_pvalues(counts.astype(np.float64) * scale).sum(), len(counts))
    log_penalty = significance.log_alignments(np.array(sites), len(counts)) + padded.context_bits(alignment) * math.log(
        2
    )
    return float(pvalue + scale * log_penalty) / math.log(10)
