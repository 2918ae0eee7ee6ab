"""For methods that take a site from every sequence: the same motif without the sequences that lack it."""

import math
from collections.abc import Callable
from dataclasses import replace

from motiftui.algorithms.common.em.alignment import Aligner, Alignment
from motiftui.algorithms.common.em.mixture import Mixture, place_sites
from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.profile import profile_motif
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context
from motiftui.scanning.masks import site_positions
from motiftui.stats.priors import Prior
from motiftui.stats.significance import is_significant

_ITERATIONS = 30
_MAX_RESIZINGS = 4
_SITE_COUNTS_TRIED = 60
_LOG10_MARGIN = 3


def log10_discount(windows: WindowRatios, sites: Sites) -> float:
    """What an E-value rises by because the background model predicts the sites better than letter frequencies do."""
    if windows.markov_log_ratios is None:
        return 0.0
    return max(float(windows.markov_log_ratios[site_positions(windows.sequences, sites)].sum()), 0.0) / math.log(10)


def prefers_zoops(model: str | None, oops_log10_evalue: float, zoops_log10_evalue: float) -> bool:
    """Left open, the model is oops unless leaving sequences out gives a far more significant motif."""
    if model:
        return model == "zoops"
    if not is_significant(oops_log10_evalue):
        return is_significant(zoops_log10_evalue)
    return zoops_log10_evalue < 2 * oops_log10_evalue - _LOG10_MARGIN


def refit_zoops(
    motif: Motif,
    sequences: SequenceSet,
    windows: WindowRatios,
    widths: range,
    context: Context,
    constrain: Callable[[CountMatrix], CountMatrix] | None = None,
) -> Motif | None:
    """By EM from the motif's matrix, with the number of sites and the columns chosen by E-value, as meme does.

    `windows` are those of the `sequences` with any earlier motifs masked. None where fewer than two sites remain.
    """
    mixture = Mixture(windows, Prior(sequences.alphabet, windows.background), "zoops", constrain)
    aligner = Aligner(mixture, widths, range(2, len(sequences) + 1))
    counts, sites = motif.matrix * len(motif.sites), len(motif.sites) / 2
    best: Alignment | None = None
    for _ in range(_MAX_RESIZINGS):
        fit = mixture.fit(mixture.prior.matrix(counts), sites, _ITERATIONS, context)
        both = list(aligner.alignments(fit.expectation, _SITE_COUNTS_TRIED))
        if not both or (best and both[1].log_evalue >= best.log_evalue):
            break
        resized, best = both
        if resized.columns == best.columns:
            break
        counts, sites = resized.counts, len(resized.places)
    return alignment_motif(best, mixture, sequences, context) if best else None


def alignment_motif(alignment: Alignment, mixture: Mixture, sequences: SequenceSet, context: Context) -> Motif:
    width, windows = len(alignment.counts), mixture.windows
    motif = profile_motif(
        sequences,
        place_sites(sequences, alignment.places, width),
        width,
        windows.both_strands,
        mixture.model,
        background=windows.background,
        matrix=ProbabilityMatrix(alignment.counts / len(alignment.places)),
        context=context,
    )
    return replace(motif, log10_evalue=alignment.log_evalue / math.log(10))
