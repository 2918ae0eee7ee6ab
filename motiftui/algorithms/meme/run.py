"""MEME: find a motif, erase its sites, and search again."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from motiftui import units
from motiftui.algorithms.common.em.alignment import Alignment
from motiftui.algorithms.common.em.background import fit_background
from motiftui.algorithms.common.em.mixture import Expectation, Mixture, make_palindromic
from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.em.zoops import alignment_motif
from motiftui.algorithms.common.notes import Verdict
from motiftui.algorithms.meme.search import MotifSearch
from motiftui.algorithms.meme.spec import Parameters
from motiftui.model.errors import InputError
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.evalue import log10_evalue
from motiftui.stats.priors import Prior
from motiftui.stats.significance import is_significant

_SITE_COUNT_WEIGHT = 0.8  # MEME's weight on a start's number of sites, which keeps the starts from all merging


@dataclass(frozen=True)
class _Discovery:
    motif: Motif
    unadjusted_log10_evalue: float  # without the corrections of `Aligner`, and rounded as it is shown


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    parameters = replace(parameters, model=parameters.model_for(sequences.shape))
    both_strands = parameters.strands == "both"
    context.report.progress(0.0, "modelling the background")
    null = fit_background(sequences, parameters.markov_order, symmetric=both_strands or parameters.palindrome)
    background, markov_log_ratios = null.frequencies, null.log_ratios(sequences)
    prior = Prior(sequences.alphabet, background)
    constrain = make_palindromic if parameters.palindrome else None
    rng = np.random.default_rng(parameters.seed)
    discoveries: list[_Discovery] = []
    motifs: list[Motif] = []
    notes: list[str] = []
    erasing_factors = None
    for number in range(parameters.motifs):
        windows = WindowRatios(sequences, both_strands, background, markov_log_ratios, erasing_factors)
        mixture = Mixture(windows, prior, parameters.model, constrain, _SITE_COUNT_WEIGHT)
        found = MotifSearch(
            mixture, parameters, rng, context, partial(_report_progress, context, number, parameters.motifs)
        ).best()
        if found is None:
            if motifs:
                notes.append(f"No further motif has {parameters.min_sites} or more likely sites.")
            else:
                _check_room(windows, parameters)
                notes.append(f"No motif has {parameters.min_sites} or more likely sites.")
            break
        alignment, expectation = found
        discovery = _describe(alignment, mixture, context)
        motif = discovery.motif
        evalue = units.format_probability(motif.log10_evalue)
        if parameters.evalue is not None and (motif.log10_evalue or 0.0) > math.log10(parameters.evalue):
            notes.append(Verdict(f"The search stopped at a motif with an E-value of {evalue}, above the limit."))
            break
        context.report.log(f"{motif.consensus}: {units.format_count(len(motif.sites), 'site')}, E-value {evalue}")
        discoveries = sorted([*discoveries, discovery], key=lambda each: each.motif.log10_evalue or 0.0)
        motifs = [each.motif for each in discoveries]
        context.report.found(motifs)
        erasing_factors = _erase_sites(windows, alignment, expectation)
    return Result(motifs, notes + _significance_notes(discoveries), {"model": parameters.model} | null.details())


def _check_room(windows: WindowRatios, parameters: Parameters) -> None:
    width = parameters.widths(windows.sequences.shape)[0]
    places = windows.place_totals(width) / windows.strand_count
    capacity = np.ceil(places / width).sum() if parameters.model == "anr" else np.count_nonzero(places)
    if capacity < parameters.min_sites:
        raise InputError(
            f"The sequences have no room for {parameters.min_sites} sites of {width} known letters. "
            "Try a smaller width."
        )


def _significance_notes(discoveries: list[_Discovery]) -> list[str]:
    """Only what the E-values do not say by themselves."""
    chance = [each for each in discoveries if not is_significant(each.motif.log10_evalue)]
    notes: list[str] = []
    if discoveries and len(chance) == len(discoveries):
        notes.append(Verdict("No motif is significant at 0.05: each could have arisen by chance."))
    if explained := sum(is_significant(each.unadjusted_log10_evalue) for each in chance):
        notes.append(
            Verdict(
                "Short-word frequencies, local composition or tandem repeats could explain "
                f"{units.format_count(explained, 'motif')} that would be significant against letter frequencies alone."
            )
        )
    return notes


def _report_progress(
    context: Context,
    number: int,
    total: int,
    fraction: float,
    stage: str,
    best: ProbabilityMatrix | None,
    log_evalue: float | None,
) -> None:
    score = None if log_evalue is None else -log_evalue / math.log(10)
    context.report.progress(
        (number + fraction) / total, f"motif {number + 1} of {total}: {stage}", score=score, best=best
    )


def _describe(alignment: Alignment, mixture: Mixture, context: Context) -> _Discovery:
    windows = mixture.windows
    motif = alignment_motif(alignment, mixture, windows.sequences, context)
    stranded = windows.both_strands and not mixture.constrain  # a palindrome's sites have no strand to choose
    unadjusted = log10_evalue(alignment.counts, windows.background, windows.sequences.lengths, mixture.model, stranded)
    details = motif.details | {
        "log likelihood ratio": round(len(alignment.places) * motif.relative_entropy * math.log(2), 1),
        "log10 E-value, unadjusted": round(unadjusted, 2),
    }
    return _Discovery(replace(motif, details=details), round(unadjusted, 2))


def _erase_sites(windows: WindowRatios, alignment: Alignment, expectation: Expectation) -> NDArray[np.float32]:
    """Each letter's chance of lying outside every motif so far. The reported sites are erased outright."""
    erasing_factors = (
        np.ones(len(windows.sequences.codes), np.float32)
        if windows.erasing_factors is None
        else windows.erasing_factors.copy()
    )
    starts, indices = np.unique(expectation.places >> 1, return_inverse=True)
    free = (1 - np.bincount(indices, expectation.posteriors)).astype(np.float32)
    for column in range(len(alignment.counts)):
        erasing_factors[starts + column] *= free
        erasing_factors[(alignment.places >> 1) + column] = 0
    erasing_factors[erasing_factors < 0.2] = 0  # or a strong motif's own likelihood would outweigh its erasure
    return erasing_factors
