"""Measuring the model on the test sequences."""

import numpy as np
from scipy.special import entr

from motiftui.algorithms.affinity.account import Account, Step
from motiftui.algorithms.affinity.fitting.examples import Examples
from motiftui.algorithms.affinity.fitting.linear import assess_features, fit_coefficients
from motiftui.algorithms.affinity.fitting.training import Training
from motiftui.algorithms.affinity.model.modes import Doubles
from motiftui.stats.enrichment import optimize_thresholds

_POINTS, _BANDS, _BAND_SIZE = 1000, 40, 20


def assess_model(training: Training, test: Examples) -> Account:
    steps = [_measure_step(name, sums, test) for name, sums in training.test_sums.items()]
    sums, constant = training.test_sums["full model"], np.ones((len(test), 1))
    flat = constant @ fit_coefficients(test, constant)
    log10_pvalue = float(assess_features(test, constant, flat, sums[:, None])[0])
    terms = {
        "a bias along the sequence": training.final.terms.positions,
        "neighbouring-letter terms": training.final.terms.pairs,
        "gapped k-mers": training.model.kmers.size > 0,
    }
    predicted, measured = ([float(f"{value:.4g}") for value in axis] for axis in _list_points(sums, test))
    return Account(len(test), steps, log10_pvalue, [term for term, has in terms.items() if has], predicted, measured)


def _measure_step(name: str, sums: Doubles, test: Examples) -> Step:
    """The share explained is 1 - error / the error of a constant: squared error, or against a control the log loss."""
    measured, predicted = test.measured, test.link.predict(sums)
    if test.link.kind == "odds":
        explained = 1 - test.measure_loss(sums).values.mean() / (entr(measured.mean()) + entr(1 - measured.mean()))
        targets, controls = (sums[None, measured == label].astype(np.float32) for label in (1, 0))
        return Step(name, float(explained), None, float(optimize_thresholds(targets, controls).auroc[0]))
    if not np.ptp(measured):
        return Step(name, 0.0, 0.0, None)
    pearson = float(np.corrcoef(predicted, measured)[0, 1]) if np.ptp(predicted) else 0.0
    return Step(name, float(1 - np.mean((predicted - measured) ** 2) / measured.var()), pearson, None)


def _list_points(sums: Doubles, test: Examples) -> tuple[Doubles, Doubles]:
    predicted, order = test.link.predict(sums), np.argsort(sums, kind="stable")
    if test.link.kind != "odds":
        chosen = order[np.linspace(0, len(order) - 1, min(len(order), _POINTS)).round().astype(int)]
        return predicted[chosen], test.measured[chosen]
    bands = np.array_split(order, int(np.clip(len(order) // _BAND_SIZE, 2, _BANDS)))
    return np.array([predicted[band].mean() for band in bands]), np.array(
        [test.measured[band].mean() for band in bands]
    )
