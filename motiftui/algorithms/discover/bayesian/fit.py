"""The thorough search: candidates from every source are refined together, by their evidence."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.algorithms.discover.bayesian.starts import find_de_novo_starts, find_known_starts, scale_to_set
from motiftui.algorithms.discover.bayesian.variational import Fit, Posterior, fit_step
from motiftui.algorithms.discover.symmetry import make_palindrome
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged


def find_finalists(priors: Priors, starts: list[Posterior], use_known: bool, seed: int, context: Context) -> list[Fit]:
    """The fits with the most evidence, from these starts and others; then the best known matrices as they are."""
    starts = starts + find_de_novo_starts(priors, seed, staged(context, "", 0, 0.4))
    known = _fit_known(priors, seed, staged(context, "JASPAR", 0.4, 0.7)) if use_known else []
    starts = [fit.posterior for fit in known] + starts  # of equal fits the last is kept, so a new one
    return _beam_search(priors, starts, staged(context, "refining", 0.7, 1)) + known


def select_sites(fit: Fit) -> NDArray[np.int64]:
    """Indices in `fit.starts` of the probable sites; of two that overlap, the more probable."""
    probabilities, width = fit.site_probabilities.sum(axis=1), len(fit.posterior.matrix)
    kept: list[int] = []
    for index in np.flatnonzero(probabilities > SETTINGS.min_site_probability).tolist():
        if not kept or fit.starts[index] >= fit.starts[kept[-1]] + width:
            kept.append(index)
        elif probabilities[index] > probabilities[kept[-1]]:
            kept[-1] = index
    return np.array(kept, np.int64)


def _fit_known(priors: Priors, seed: int, context: Context) -> list[Fit]:
    """The best known matrices as they are, each with the region that suits it."""
    starts = find_known_starts(priors, seed, staged(context, "", 0, 0.6))
    count = scale_to_set(SETTINGS.beam_widths[-1], priors.sequences)
    fits = _keep_best(_fit_all(priors, starts, staged(context, "", 0.6, 0.9)), count)
    moved = [fit.posterior._replace(region=fit.next_posterior.region) for fit in fits]
    return _keep_best(fits + _fit_all(priors, moved, staged(context, "", 0.9, 1)), count)


def _beam_search(priors: Priors, starts: list[Posterior], context: Context) -> list[Fit]:
    """All candidates are refined a little, and the best for longer."""
    fractions = np.linspace(0.3, 1, len(SETTINGS.beam_widths) + 1).tolist()
    fits = _fit_all(priors, starts, staged(context, "", 0, fractions[0]))
    for step, beam_width in enumerate(SETTINGS.beam_widths):
        posteriors = [fit.next_posterior for fit in fits]
        if step == 1 and priors.both_strands:
            posteriors += _fit_palindromes(priors, posteriors)
        fits = _fit_all(priors, posteriors, staged(context, "", fractions[step], fractions[step + 1]))
        fits = _keep_best(fits, scale_to_set(beam_width, priors.sequences))
        if fits:
            context.report.progress(fractions[step + 1], score=fits[0].evidence, best=fits[0].posterior.matrix)
    return fits


def _fit_palindromes(priors: Priors, posteriors: list[Posterior]) -> list[Posterior]:
    """A palindromic version of each that resembles its own reverse complement."""
    palindromes = []
    for posterior in posteriors:
        matrix = make_palindrome(posterior.matrix)
        # A palindrome grows and shrinks at both ends, so an allowed width must have its parity.
        if matrix is not None and any(len(matrix) % 2 == width % 2 for width in priors.widths):
            start = Posterior.point_mass(matrix, posterior.source, posterior.region)
            palindromes.append(fit_step(priors, start._replace(palindrome=True)).next_posterior)
    return palindromes


def _fit_all(priors: Priors, posteriors: list[Posterior], context: Context) -> list[Fit]:
    fits = []
    for fit in context.map(partial(fit_step, priors), posteriors):
        fits.append(fit)
        context.report.progress(len(fits) / len(posteriors))
    return fits


def _keep_best(fits: list[Fit], count: int) -> list[Fit]:
    """The best fits that have sites. Those of equal width and evidence have converged on one motif, and count once."""
    with_sites = [fit for fit in fits if len(select_sites(fit)) >= SETTINGS.min_sites]
    with_sites.sort(key=lambda fit: fit.evidence)
    distinct = {(round(fit.evidence, 1), len(fit.posterior.matrix)): fit for fit in with_sites}
    return list(distinct.values())[::-1][:count]
