"""Adding modes and their optional terms for as long as the validation sequences support them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motiftui.algorithms.affinity.fitting.energies import Objective, Terms
from motiftui.algorithms.affinity.fitting.examples import Examples, Split
from motiftui.algorithms.affinity.fitting.linear import assess_features, fit_coefficients, list_features
from motiftui.algorithms.affinity.fitting.starts import centre_modes, seed_modes
from motiftui.algorithms.affinity.model.composition import TERMS
from motiftui.algorithms.affinity.model.modes import MAX_MODES, PARAMETERS, Doubles, Modes
from motiftui.runtime.context import Reporter

LOG10_ACCEPTED = -2.0  # the largest E-value of a motif, and p-value of the k-mer term
_ROUNDS = 3
_RIVAL_EVALUATIONS, _JOINT_EVALUATIONS = 25, 20
_MIN_GAIN = 0.005  # of a further mode, as a share of the loss that the earlier ones have removed
_MAX_CORRELATION = 0.85  # of two modes' occupancies
_MIN_TERM_NATS = 3.0  # that an optional term must gain on the validation sequences


@dataclass(frozen=True, eq=False)
class Fit:
    """Modes, with the coefficients that are best for some examples."""

    examples: Examples
    modes: Modes
    features: Doubles
    coefficients: Doubles
    terms: Terms

    @classmethod
    def of(cls, examples: Examples, modes: Modes, terms: Terms, start: Doubles | None = None) -> "Fit":
        features = list_features(examples, modes, terms.oriented)
        return cls(examples, modes, features, fit_coefficients(examples, features, start), terms)

    @cached_property
    def sums(self) -> Doubles:
        return self.features @ self.coefficients

    @cached_property
    def loss(self) -> float:
        return float(self.examples.measure_loss(self.sums).values.sum())

    @property
    def effects(self) -> Doubles:
        return self.coefficients[TERMS:]

    def list_features(self, examples: Examples) -> Doubles:
        return list_features(examples, self.modes, self.terms.oriented)

    def predict_sums(self, examples: Examples) -> Doubles:
        return self.list_features(examples) @ self.coefficients

    def measure_loss(self, examples: Examples) -> float:
        return float(examples.measure_loss(self.predict_sums(examples)).values.sum())

    def sum_without(self, index: int) -> Doubles:
        """The sums, with this mode's occupancy at its mean."""
        occupancies = self.features[:, TERMS + index]
        return self.sums - self.effects[index] * (occupancies - occupancies.mean())

    def keep(self, indices: list[int]) -> "Fit":
        """Only these modes, in this order."""
        columns = [*range(TERMS), *(TERMS + index for index in indices)]
        features = self.features[:, columns]
        coefficients = fit_coefficients(self.examples, features, self.coefficients[columns])
        return Fit(self.examples, self.modes.take(indices), features, coefficients, self.terms)

    def carry_to(self, examples: Examples) -> "Fit":
        """The same modes, with the coefficients for other examples."""
        return self if examples is self.examples else Fit.of(examples, self.modes, self.terms, self.coefficients)

    def refine(self, terms: Terms, evaluations: int = _JOINT_EVALUATIONS) -> "Fit":
        """With all its modes fitted together."""
        objective = Objective(self.examples, self.features[:, :TERMS], self.sums, self.modes, self.effects, terms)
        modes = objective.minimise(evaluations)
        del objective  # it holds a copy of the features
        return Fit.of(self.examples, modes, terms, self.coefficients)

    def add(self, mode: Modes, occupancies: Doubles) -> "Fit":
        modes = self.modes.with_values(np.vstack([self.modes.values, mode.values]))
        features = np.column_stack([self.features, occupancies])
        coefficients = fit_coefficients(self.examples, features, self.coefficients)
        return Fit(self.examples, modes, features, coefficients, self.terms)


@dataclass(frozen=True, eq=False)
class Selection:
    fit: Fit  # with the mode that explains most first
    log10_evalues: list[float]  # of each mode


def select_modes(split: Split, most: int, both_strands: bool, report: Reporter) -> Selection:
    """Each round refines eight seeds as rivals, adds those that pass, and fits all the modes together."""
    none = Modes(np.zeros((0, PARAMETERS)), both_strands)
    fit = Fit.of(split.training, none, Terms())
    if split.training.link.kind != "odds":  # an assay's biases would hide a weak motif
        fit = _try_orientation(fit, split.validation)
    first_loss = fit.loss
    log10_evalues: list[float] = []
    for round_number in range(_ROUNDS):
        report.progress(0.7 * round_number / _ROUNDS, f"Seeking motifs, round {round_number + 1}")
        rivals, before = _fit_rivals(fit), len(fit.modes)
        log10_tests = math.log10(MAX_MODES * (round_number + 1))
        while len(fit.modes) < most:
            chosen = _choose_rival(fit, rivals, split.validation, LOG10_ACCEPTED - log10_tests, first_loss)
            if chosen is None:
                break
            fit, log10_pvalue = chosen
            log10_evalues.append(log10_pvalue + log10_tests)
            report.progress(0.7 * (round_number + 0.5) / _ROUNDS, "Fitting motifs", score=first_loss - fit.loss)
        if len(fit.modes) == before:
            break
        fit = fit.refine(fit.terms)
        if round_number == 0:
            fit = _choose(fit, fit.refine(replace(fit.terms, positions=True)), split.validation)
            fit = _choose(fit, fit.refine(replace(fit.terms, pairs=True)), split.validation)
        if not fit.modes.are_specific.all():
            kept = np.flatnonzero(fit.modes.are_specific).tolist()
            fit, log10_evalues = fit.keep(kept), [log10_evalues[index] for index in kept]
        if len(fit.modes) in (before, most):
            break
    if not fit.terms.oriented:
        fit = _try_orientation(fit, split.validation)
    order = sorted(range(len(fit.modes)), key=lambda index: -_measure_error(fit.examples, fit.sum_without(index)))
    return Selection(fit.keep(order), [log10_evalues[index] for index in order])


def _measure_error(examples: Examples, sums: Doubles) -> float:
    """As the run's account does. The robust loss would rank a motif with a few strong sites too low."""
    if examples.link.kind == "odds":
        return float(examples.measure_loss(sums).values.sum())
    return float(((examples.link.predict(sums) - examples.measured) ** 2).sum())


def _fit_rivals(fit: Fit) -> Modes:
    examples = fit.examples
    rivals = seed_modes(examples, -examples.measure_loss(fit.sums).slopes, fit.modes.both_strands)
    if not len(rivals):
        return rivals
    terms = replace(fit.terms, pairs=False)
    return centre_modes(Objective(examples, fit.features, fit.sums, rivals, None, terms).minimise(_RIVAL_EVALUATIONS))


def _choose_rival(
    fit: Fit, rivals: Modes, validation: Examples, log10_limit: float, first_loss: float
) -> tuple[Fit, float] | None:
    """Of those that pass on the validation sequences, the one that adds most in training; with its log10 p-value."""
    if not len(rivals):
        return None
    occupancies = np.log1p(rivals.sum_affinities(fit.examples.text))
    rises, falls = assess_features(
        fit.examples, fit.features, fit.sums, np.hstack([occupancies, -occupancies])
    ).reshape(2, -1)
    signs, features = np.where(rises <= falls, 1, -1), fit.list_features(validation)
    signed = signs * np.log1p(rivals.sum_affinities(validation.text))
    log10_pvalues = assess_features(validation, features, features @ fit.coefficients, signed)
    trials = [
        (fit.add(rivals.take([index]), occupancies[:, index]), float(log10_pvalues[index]))
        for index in np.flatnonzero(rivals.are_specific & (log10_pvalues <= log10_limit))
        if (signs[index] > 0 or validation.link.kind != "odds") and not _is_known(occupancies[:, index], fit)
    ]
    best = min(trials, key=lambda trial: trial[0].loss, default=None)
    return best if best and fit.loss - best[0].loss > _MIN_GAIN * (first_loss - fit.loss) else None


def _is_known(occupancies: Doubles, fit: Fit) -> bool:
    return any(np.corrcoef(occupancies, each)[0, 1] > _MAX_CORRELATION for each in fit.features.T[TERMS:])


def _try_orientation(fit: Fit, validation: Examples) -> Fit:
    return _choose(fit, Fit.of(fit.examples, fit.modes, replace(fit.terms, oriented=True)), validation)


def _choose(fit: Fit, richer: Fit, validation: Examples) -> Fit:
    return richer if richer.measure_loss(validation) < fit.measure_loss(validation) - _MIN_TERM_NATS else fit
