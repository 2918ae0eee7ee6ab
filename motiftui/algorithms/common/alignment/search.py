"""What gibbs, greedy and anneal share: the choice of width, several motifs in turn, and reporting."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from motiftui.algorithms.common.alignment.alignments import Alignment, Chain, PaddedSequences, Scoring
from motiftui.algorithms.common.alignment.spec import SiteSpec, starting_widths
from motiftui.algorithms.common.em.background import NullModel, fit_background
from motiftui.algorithms.common.em.details import SearchDetails
from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.em.zoops import log10_discount, prefers_zoops, refit_zoops
from motiftui.algorithms.common.notes import Verdict, note_all_masked
from motiftui.algorithms.common.profile import profile_motif
from motiftui.algorithms.common.related.relatives import scan_sites
from motiftui.model.background import Background
from motiftui.model.errors import InputError
from motiftui.model.matrices import ProbabilityMatrix, column_entropies
from motiftui.model.motif import Motif, Result, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context, Item
from motiftui.scanning.masks import mask_sites
from motiftui.stats.evalue import log_product_pvalue
from motiftui.units import format_count

_MAX_RESIZINGS = 4
_MIN_LETTERS_FOR_TRACTS = 1000
# With more sites than this, a flank that holds next to no information is significant, and so is a long, vague stretch
# of biased letters. Widths are therefore compared as if they had no more.
_MAX_EFFECTIVE_SITES = 40


class Word(NamedTuple):
    letters: str
    log10_evalue: float
    greatest_distance: int  # of a site


class Candidate(NamedTuple):
    sites: Sites
    details: dict[str, Any]  # only to show
    word: Word | None = None  # where that and not the profile is significant

    @classmethod
    def of(cls, padded: PaddedSequences, alignment: Alignment, details: dict[str, Any]) -> "Candidate":
        return cls(padded.sites_of(alignment), details)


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
    markov_order: int | None = None,
    *,
    markov_search: bool = False,
) -> Result:
    """Find motifs in turn, masking the sites of each in the search for the next.

    E-values allow for the whole background model. The search does so with `markov_search`, or where the set has
    biased tracts, which would otherwise be its motifs, unless the plain oops objective was asked for.
    """
    both_strands, size = parameters.strands == "both", sequences.alphabet.size
    null = NullModel(Background((np.full((1, size), 1 / size),)))
    if parameters.background == "input":
        null = fit_background(sequences, markov_order, both_strands)
    has_tracts = null.tracts is not None and len(sequences.codes) >= _MIN_LETTERS_FOR_TRACTS
    guides_search = markov_search or (has_tracts and parameters.model != "oops")
    log_ratios = null.log_ratios(sequences)
    widths, rng = parameters.widths(sequences.shape), np.random.default_rng(parameters.seed)
    ranked: list[Motif] = []
    notes, masked, used_words = [], sequences, False
    used_zoops = False
    for number in range(parameters.motifs):
        padded = PaddedSequences(masked, both_strands, null.frequencies, rng, null if guides_search else None)
        usable = range(widths.start, min(widths.stop, padded.max_width + 1))
        if not usable and not ranked:
            raise InputError(f"Fewer than two sequences have {widths.start} known letters in a row. Lower the width.")
        if not usable:
            notes.append(note_all_masked(number))
            break
        stage = f"Motif {number + 1} of {parameters.motifs}"
        span = number / parameters.motifs, (number + 1) / parameters.motifs
        task = SearchTask(padded, usable, rng, context, stage, *span)
        found = find(task)
        if found.word:
            motif, model, used_words = _describe_word(found.word, found, sequences, task), None, True
            note = f"{motif.consensus} is significant as a word with mismatches, so its E-value is that of the word."
            notes.append(Verdict(note))
        else:
            windows = WindowRatios(masked, both_strands, null.frequencies, log_ratios)
            motif, model = _describe_profile(found, sequences, windows, parameters.model, task)
            if not ranked and model == "oops" and (missing := len(sequences) - len(found.sites)):
                notes.append(f"{format_count(missing, 'sequence')} had no room for a site of width {motif.width}.")
        used_zoops |= model == "zoops"
        ranked = sorted([*ranked, motif], key=lambda each: each.log10_evalue or 0.0)
        context.report.found(ranked)
        masked = mask_sites(masked, motif.sites)
        if model == "oops":  # a scan may prefer another copy to the one that was aligned
            masked = mask_sites(masked, found.sites)
    details = SearchDetails(found_as_word=used_words, refitted_under_zoops=used_zoops)
    return Result(ranked, notes, null.details() | details.to_json())


def _describe_profile(
    found: Candidate, sequences: SequenceSet, windows: WindowRatios, model: str | None, task: SearchTask
) -> tuple[Motif, str]:
    """And the model that it was fitted under."""
    width, context = int(found.sites["end"][0] - found.sites["start"][0]), task.context
    motif = profile_motif(
        sequences, found.sites, width, windows.both_strands, background=windows.background, context=context
    )
    log10_evalue = (motif.log10_evalue or 0) + log10_discount(windows, found.sites)
    motif, used = replace(motif, log10_evalue=log10_evalue), model or "oops"
    if model != "oops" and len(sequences) > 2:
        fewer = refit_zoops(motif, sequences, windows, task.widths, context)
        if fewer and prefers_zoops(model, log10_evalue, fewer.log10_evalue or 0):
            motif, used = fewer, "zoops"
    return replace(motif, details=motif.details | {"model": used} | found.details), used


def _describe_word(word: Word, found: Candidate, sequences: SequenceSet, task: SearchTask) -> Motif:
    """Its sites are the nearest window of each sequence, within the greatest distance of those that were found."""
    padded, width = task.padded, len(word.letters)
    profile = profile_motif(sequences, found.sites, width, padded.both_strands, background=padded.background)
    rule = Rule("word", word.greatest_distance, "best", padded.both_strands)
    details = profile.details | {"log10 E-value as a profile": round(profile.log10_evalue or 0, 2)} | found.details
    motif = replace(profile, consensus=word.letters, log10_evalue=word.log10_evalue, rule=rule, details=details)
    return scan_sites(motif, sequences, task.context)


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
