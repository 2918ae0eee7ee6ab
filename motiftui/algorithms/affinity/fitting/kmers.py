"""The gapped k-mer term: ridge regression on every gapped word that fits in two 4-mers, 0, 2 or 4 letters apart.

As in gkm-SVM (Ghandi et al. 2014), two 8-letter words are alike by the gapped words that they share, which depends only
on their number of mismatches. The Walsh-Hadamard transform diagonalises any such kernel: a coefficient that involves k
of the eight letters is a gapped k-mer, and its prior variance falls with k. All of them add up to one table of 8-letter
words for each gap, so the cost of a letter does not depend on their number.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import hadamard
from scipy.sparse.linalg import LinearOperator, cg

from motiftui.algorithms.affinity.fitting.examples import Examples
from motiftui.algorithms.affinity.fitting.linear import assess_features, build_basis, fit_coefficients
from motiftui.algorithms.affinity.fitting.selection import LOG10_ACCEPTED, Fit
from motiftui.algorithms.affinity.model.kernels import KMER_TABLES, KNOWN_WORDS, Floats
from motiftui.algorithms.affinity.model.modes import Doubles
from motiftui.algorithms.affinity.model.text import KMER_SHAPE, SPELLINGS

_DECAY = 0.3  # of the prior variance, for each further letter of a gapped k-mer
_SHORTEST = 3  # shorter ones are so common that their prior does not matter, and a wider one only slows the solver
_FIRST_VARIANCE, _GROWTH, _VARIANCES = 0.02, 3.0, 8  # of the term in one sequence, over the loss's mean curvature
_ITERATIONS = 8  # of conjugate gradients, in each Newton step
_HALVINGS = 4
_ORIENTED_MIRROR = 0.4

_SHAPE = (KNOWN_WORDS, KMER_TABLES, KNOWN_WORDS)
_LETTERS = SPELLINGS[:KNOWN_WORDS]
_REVERSED = np.append((3 - _LETTERS) @ [1, 4, 16, 64], KNOWN_WORDS)
_BASIS = np.vstack([hadamard(KNOWN_WORDS), np.eye(1, KNOWN_WORDS)]).astype(np.float32)  # unknown is the mean word


def _list_deviations() -> Floats:
    """Of each coefficient's prior, such that the term has a variance of about 1 at each place."""
    orders = np.add.outer(*[np.count_nonzero(_LETTERS, axis=1)] * 2)
    variances = _DECAY ** np.maximum(orders, _SHORTEST) * (orders > 1)
    return np.sqrt(variances / variances.sum() / KMER_TABLES).astype(np.float32)[:, None]


_DEVIATIONS = _list_deviations()


def build_tables(weights: Floats, mirror: float) -> Floats:
    """From flat coefficients, in units of their priors' deviations, to tables of KMER_SHAPE."""
    return _merge_strands(_transform(_BASIS, weights.reshape(_SHAPE) * _DEVIATIONS), mirror)


def gather_weights(tables: Floats, mirror: float) -> Floats:
    """The transpose of `build_tables`."""
    return (_transform(_BASIS.T, _merge_strands(tables, mirror)) * _DEVIATIONS).ravel()


def _transform(basis: Floats, values: Floats) -> Floats:
    rows, columns = basis.shape
    return ((basis @ values.reshape(columns, -1)).reshape(-1, columns) @ basis.T).reshape(rows, KMER_TABLES, rows)


def _merge_strands(tables: Floats, mirror: float) -> Floats:
    """A word gets `mirror` times its reverse complement's weight too."""
    if not mirror:
        return tables
    reverse = tables[_REVERSED].transpose(2, 1, 0)[_REVERSED]
    return np.add(tables, np.float32(mirror) * reverse, order="C") * np.float32((1 + mirror**2) ** -0.5)


@dataclass(frozen=True, eq=False)
class KmerFit:
    weights: Floats
    tables: Floats
    coefficients: Doubles  # of the features, beside this term
    precision: float  # of the weights' prior

    def predict_sums(self, examples: Examples, features: Doubles) -> Doubles:
        return features @ self.coefficients + examples.text.sum_pairs(self.tables)


def choose_kmers(fit: Fit, validation: Examples) -> KmerFit | None:
    """Along a path of ever wider priors, while the validation loss falls. None unless it adds significantly."""
    examples, features = fit.examples, fit.list_features(validation)
    spread = examples.text.spans[:, 1].mean() * examples.measure_loss(fit.sums).curvatures.mean()
    zeros = np.zeros(np.prod(_SHAPE), np.float32)
    best, lowest = KmerFit(zeros, np.zeros(KMER_SHAPE, np.float32), fit.coefficients, np.inf), np.inf
    for variance in _FIRST_VARIANCE * _GROWTH ** np.arange(_VARIANCES):
        trial = step_kmers(fit, best, spread / variance)
        loss = validation.measure_loss(trial.predict_sums(validation, features)).values.sum()
        if loss >= lowest:
            break
        best, lowest = trial, loss
    added = validation.text.sum_pairs(best.tables).astype(float)[:, None]
    return (
        best if assess_features(validation, features, features @ fit.coefficients, added)[0] <= LOG10_ACCEPTED else None
    )


def step_kmers(fit: Fit, start: KmerFit, precision: float) -> KmerFit:
    """One Newton step in the weights, with the features' share of it projected out and then refitted."""
    examples, text = fit.examples, fit.examples.text
    mirror = 0.0
    if fit.modes.both_strands:
        mirror = _ORIENTED_MIRROR if fit.terms.oriented else 1.0
    sums = start.predict_sums(examples, fit.features)
    loss = examples.measure_loss(sums)
    basis = build_basis(fit.features, loss.curvatures)

    def remove_features(pulls: Doubles) -> Floats:
        return (pulls - loss.curvatures * (basis @ (pulls @ basis))).astype(np.float32)

    def gather(pulls: Doubles, weights: Floats) -> Floats:
        return gather_weights(text.spread_pairs(remove_features(pulls)), mirror) + np.float32(precision) * weights

    def multiply(weights: Floats) -> Floats:
        return gather(loss.curvatures * text.sum_pairs(build_tables(weights, mirror)), weights)

    hessian = LinearOperator((len(start.weights),) * 2, multiply, dtype=np.float32)
    step = cg(hessian, -gather(loss.slopes, start.weights), rtol=0.02, maxiter=_ITERATIONS)[0]
    change = text.sum_pairs(build_tables(step, mirror)).astype(float)
    change -= basis @ ((loss.curvatures * change) @ basis)

    def penalised_loss(share: float) -> float:
        weights = start.weights + np.float32(share) * step
        return examples.measure_loss(sums + share * change).values.sum() + precision * float(weights @ weights) / 2

    share = min((0.5**halvings for halvings in range(_HALVINGS)), key=penalised_loss)
    weights = start.weights + np.float32(share) * step
    tables = build_tables(weights, mirror)
    coefficients = fit_coefficients(examples, fit.features, start.coefficients, text.sum_pairs(tables).astype(float))
    return KmerFit(weights, tables, coefficients, precision)
