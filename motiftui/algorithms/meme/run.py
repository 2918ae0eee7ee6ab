"""MEME: find a motif, erase its sites, and search again."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from motiftui import units
from motiftui.algorithms.common.em.background import fit_background
from motiftui.algorithms.common.em.mixture import Expectation, Mixture, palindromic, place_sites
from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.options import background_order
from motiftui.algorithms.common.profile import profile_motif
from motiftui.algorithms.meme.alignment import Alignment
from motiftui.algorithms.meme.search import MotifSearch
from motiftui.algorithms.meme.spec import Parameters
from motiftui.model.errors import InputError
from motiftui.model.motif import Matrix, Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.evalue import log10_evalue
from motiftui.stats.priors import Prior
from motiftui.stats.significance import LOG10_SIGNIFICANT

_ANCHOR = 0.8  # MEME's weight on a start's number of sites, which keeps the starts from all merging
_UNADJUSTED = "log10 E-value, unadjusted"


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    parameters = replace(parameters, model=parameters.model_for(sequences.shape))
    both_strands, order = parameters.strands == "both", background_order(parameters.markov_order, sequences.shape)
    context.report.progress(0.0, "modelling the background")
    background, gains = fit_background(sequences, order, symmetric=both_strands or parameters.palindrome)
    prior, constrain = Prior(sequences.alphabet, background), palindromic if parameters.palindrome else None
    rng = np.random.default_rng(parameters.seed)
    motifs: list[Motif] = []
    notes: list[str] = []
    kept = None
    for number in range(parameters.motifs):
        windows = WindowRatios(sequences, both_strands, background, gains, kept)
        mixture = Mixture(windows, prior, parameters.model, constrain, _ANCHOR)
        found = MotifSearch(
            mixture, parameters, rng, context, partial(_report, context, number, parameters.motifs)
        ).best()
        if found is None:
            if not motifs:
                _check_room(windows, parameters)
            notes.append(f"No {'further ' * bool(motifs)}motif has {parameters.min_sites} or more likely sites.")
            break
        motif = _motif(found[0], mixture, context)
        evalue = units.probability(motif.log10_evalue)
        if parameters.evalue is not None and (motif.log10_evalue or 0.0) > math.log10(parameters.evalue):
            notes.append(f"The search stopped at a motif with an E-value of {evalue}, above the limit.")
            break
        context.report.log(f"{motif.consensus}: {units.counted(len(motif.sites), 'site')}, E-value {evalue}")
        motifs = sorted([*motifs, motif], key=lambda each: each.log10_evalue or 0.0)
        context.report.found(motifs)
        kept = _erased(windows, *found)
    return Result(motifs, notes + _significance_notes(motifs), {"model": parameters.model, "Markov order": order})


def _check_room(windows: WindowRatios, parameters: Parameters) -> None:
    width = parameters.widths(windows.sequences.shape)[0]
    places = windows.choices(width) / (1 + windows.both_strands)
    room = np.ceil(places / width).sum() if parameters.model == "anr" else np.count_nonzero(places)
    if room < parameters.min_sites:
        raise InputError(
            f"The sequences have no room for {parameters.min_sites} sites of {width} known letters. "
            "Try a smaller width."
        )


def _significance_notes(motifs: list[Motif]) -> list[str]:
    """Only what the E-values do not say by themselves."""
    weak = [(number, motif) for number, motif in enumerate(motifs, 1) if (motif.log10_evalue or 0) > LOG10_SIGNIFICANT]
    explained = [number for number, motif in weak if motif.details[_UNADJUSTED] <= LOG10_SIGNIFICANT]
    notes = [f"The sequences' common short words could explain motif {number}." for number in explained]
    return ["No motif is significant at 0.05: each could have arisen by chance."] * (
        0 < len(weak) == len(motifs)
    ) + notes


def _report(
    context: Context,
    number: int,
    total: int,
    fraction: float,
    stage: str,
    best: Matrix | None,
    log_evalue: float | None,
) -> None:
    score = None if log_evalue is None else -log_evalue / math.log(10)
    context.report.progress(
        (number + fraction) / total, f"motif {number + 1} of {total}: {stage}", score=score, best=best
    )


def _motif(alignment: Alignment, mixture: Mixture, context: Context) -> Motif:
    windows, width = mixture.windows, len(alignment.counts)
    motif = profile_motif(
        windows.sequences,
        place_sites(windows.sequences, alignment.places, width),
        width,
        windows.both_strands,
        mixture.model,
        background=windows.background,
        matrix=alignment.counts / len(alignment.places),
        context=context,
    )
    stranded = windows.both_strands and not mixture.constrain  # a palindrome's sites have no strand to choose
    unadjusted = log10_evalue(alignment.counts, windows.background, windows.sequences.lengths, mixture.model, stranded)
    details = {
        "sequences with a site": len(np.unique(motif.sites["sequence"])),
        "log likelihood ratio": round(len(alignment.places) * motif.relative_entropy * math.log(2), 1),
        _UNADJUSTED: round(unadjusted, 2),
    }
    return replace(motif, log10_evalue=alignment.cost / math.log(10), details=details)


def _erased(windows: WindowRatios, alignment: Alignment, expectation: Expectation) -> NDArray[np.float32]:
    """Each letter's chance of lying outside every motif so far. The reported sites are erased outright."""
    kept = np.ones(len(windows.sequences.codes), np.float32) if windows.kept is None else windows.kept.copy()
    starts, indices = np.unique(expectation.places >> 1, return_inverse=True)
    free = (1 - np.bincount(indices, expectation.shares)).astype(np.float32)
    for column in range(len(alignment.counts)):
        kept[starts + column] *= free
        kept[(alignment.places >> 1) + column] = 0
    kept[kept < 0.2] = 0  # or a strong motif's own likelihood would outweigh its erasure
    return kept
