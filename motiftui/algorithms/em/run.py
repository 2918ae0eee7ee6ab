"""Lawrence and Reilly's EM: many starts, the best few to convergence, then shifts while they help."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from motiftui import units
from motiftui.algorithms.common.em.background import fit_background
from motiftui.algorithms.common.em.details import SearchDetails
from motiftui.algorithms.common.em.mixture import make_palindromic, place_sites
from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.em.sample import map_starts, sample_windows
from motiftui.algorithms.common.em.zoops import prefers_zoops, refit_zoops
from motiftui.algorithms.common.notes import note_all_masked
from motiftui.algorithms.em.model import Estimates, OopsModel
from motiftui.algorithms.em.report import build_motif, insert_gap
from motiftui.algorithms.em.spec import Parameters
from motiftui.algorithms.em.starts import shift_counts, starting_counts
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites

_FIRST_ITERATIONS = 10
_FINALISTS = 3
_SHIFT_ROUNDS = 8


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    both_strands = parameters.strands == "both"
    context.report.progress(0.0, "modelling the background")
    null = fit_background(sequences, parameters.markov_order, symmetric=both_strands or parameters.palindrome)
    background, markov_log_ratios = null.frequencies, null.log_ratios(sequences)
    rng = np.random.default_rng(parameters.seed)
    scored_motifs: list[tuple[float, Motif]] = []
    motifs: list[Motif] = []
    notes = parameters.cautions(sequences.shape)
    unmasked = sequences
    refitted = False
    for number in range(parameters.motifs):
        model = OopsModel(WindowRatios(unmasked, both_strands, background, markov_log_ratios), parameters)
        usable = np.flatnonzero(model.windows.place_totals(parameters.span))
        if len(usable) == 0 and not motifs:
            raise InputError(f"No sequence has {parameters.span} known letters in a row. Try a smaller width.")
        if len(usable) == 0:
            notes.append(note_all_masked(number))
            break
        if len(usable) < len(sequences) and not motifs:
            notes.append(f"{units.format_count(len(sequences) - len(usable), 'sequence')} had no room for a site.")
        estimates = _search(
            model, parameters, rng, context, partial(_report_progress, context, model, number, parameters.motifs)
        )
        motif = build_motif(model, estimates, sequences, context)
        fewer = _try_zoops(motif, model, estimates, parameters, sequences, context)
        if fewer:
            motif, refitted = fewer, True
        scored_motifs.append((round(float(estimates.log_likelihood), 1), motif))  # ties as shown keep their order
        scored_motifs.sort(key=lambda pair: -pair[0])
        motifs = [each for _, each in scored_motifs]
        context.report.found(motifs)
        unmasked = mask_sites(unmasked, motif.sites)
        if not fewer:  # under oops, a scan may prefer another copy to the one that was aligned
            unmasked = mask_sites(unmasked, place_sites(sequences, model.best_sites(estimates)[0], model.blocks[0]))
    return Result(motifs, notes, null.details() | SearchDetails(refitted_under_zoops=refitted).to_json())


def _try_zoops(
    motif: Motif,
    model: OopsModel,
    estimates: Estimates,
    parameters: Parameters,
    sequences: SequenceSet,
    context: Context,
) -> Motif | None:
    """The motif with sites in only the sequences that hold it, if that is better than a site in every one."""
    if parameters.model == "oops" or len(motif.sites) < 3:
        return None
    fewer: Motif | None
    if parameters.gaps or parameters.columns:
        fewer = build_motif(model, estimates, sequences, context, prune=True)
    else:
        widths, constrain = range(motif.width, motif.width + 1), make_palindromic if parameters.palindrome else None
        fewer = refit_zoops(motif, sequences, model.windows, widths, context, constrain)
    if fewer and prefers_zoops(parameters.model, motif.log10_evalue or 0, fewer.log10_evalue or 0):
        return replace(fewer, details=motif.details | fewer.details | {"model": "zoops"})
    return None


def _search(
    model: OopsModel,
    parameters: Parameters,
    rng: np.random.Generator,
    context: Context,
    report: Callable[[float, str, Estimates | None], None],
) -> Estimates:
    sample = OopsModel(sample_windows(model.windows, "oops", parameters.span, rng), parameters)

    def refine(starts: list[Estimates], iterations: int, begin: float, end: float, stage: str) -> list[Estimates]:
        """The fit from each start, the likeliest first."""

        def iterate(start: Estimates) -> Estimates:
            *_, last = sample.steps(start, min(iterations, parameters.iterations))
            return last

        fits: list[Estimates] = []
        for fit in map_starts(iterate, starts, sample.windows, context):
            fits = sorted([*fits, fit], key=lambda each: -each.log_likelihood)
            report(begin + (end - begin) * len(fits) / len(starts), stage, None if stage == "shifting" else fits[0])
        return fits

    starts = []
    for counts in starting_counts(sample, parameters.restarts, rng, context):
        starts.append(sample.start(counts))
        report(0.2 * len(starts) / (len(starts) + parameters.restarts), "screening starts", None)
    finalists = refine(starts, _FIRST_ITERATIONS, 0.2, 0.5, "refining starts")[:_FINALISTS]
    best = refine(finalists, parameters.iterations, 0.5, 0.6, "converging")[0]
    for done in range(_SHIFT_ROUNDS):
        begin, end = (0.85 - 0.25 / 2**rounds for rounds in (done, done + 1))
        shifts = [sample.start(counts) for counts in shift_counts(sample, best)]
        leader = refine(shifts, _FIRST_ITERATIONS // 2, begin, end, "shifting")[:1]
        shifted = refine(leader, parameters.iterations, end, end, "shifting")[0]
        if shifted.log_likelihood < best.log_likelihood + 0.05:
            break
        best = shifted
        report(end, "shifting", best)
    for done, fit in enumerate(model.steps(best, parameters.iterations, context)):
        report(1 - 0.15 * 0.9**done, "converging on the whole set", fit)
    return fit


def _report_progress(
    context: Context, model: OopsModel, number: int, total: int, fraction: float, stage: str, best: Estimates | None
) -> None:
    score, matrix = None, None
    if best:
        gap = int(model.gaps[best.gaps.argmax()]) if len(model.gaps) else 0
        score, matrix = best.log_likelihood, insert_gap(model, best.matrix, gap)
    stage = f"motif {number + 1} of {total}: {stage}"
    context.report.progress((number + fraction) / total, stage, score=score, best=matrix)
