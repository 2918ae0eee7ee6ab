"""How targets differ from controls in length and composition, and strata within which they do not.

The strata are those of the propensity score: the log-odds, by logistic regression, that a sequence of this length and
composition is a target. Given that score, targets and controls are alike in all of them (Rosenbaum and Rubin 1983).
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.model.known_runs import WindowCounter
from motiftui.model.sequences import SequenceSet

CPG = 6  # its column among the dinucleotides

_WIDTHS = (8, 20)  # of a narrow motif and a wide one
_MAX_STRATA = 64
_SEQUENCES_PER_STRATUM = 30
_MAX_LOG_ODDS = 7.0
_RIDGE = 0.1  # on standardised covariates
_MAX_FITTED = 30_000  # sequences
_STRUCTURED = 1.25  # chi-square for each degree of freedom
_WORDS_COMPARED = 256


class Covariates(NamedTuple):
    """A row for each sequence."""

    windows: NDArray[np.int32]  # the places open to a site, at each of `_WIDTHS`
    letters: NDArray[np.int32]  # counts
    pairs: NDArray[np.int32]  # counts of dinucleotides; no columns for other alphabets


def measure_covariates(sequences: SequenceSet) -> Covariates:
    pairs = count_words(sequences, 2) if sequences.alphabet.nucleic else np.zeros((len(sequences), 0), np.int32)
    return Covariates(count_windows(sequences), count_words(sequences, 1), pairs)


def count_windows(sequences: SequenceSet) -> NDArray[np.int32]:
    """The windows of known letters that each sequence has, for a narrow motif and a wide one; shape (sequences, 2)."""
    windows = WindowCounter(sequences)
    return np.array([windows.count(width) for width in _WIDTHS], np.int32).T


def count_words(sequences: SequenceSet, k: int, pooled: bool = False) -> NDArray[np.int32]:
    """Shape (sequences, letters ** k), or one row for them all."""
    counts = np.zeros((1 if pooled else len(sequences), sequences.alphabet.size**k), np.int32)
    _count_words(sequences.codes, sequences.offsets, sequences.alphabet.size, k, counts)
    return counts


def gc_shares(letters: NDArray[Any]) -> NDArray[Any]:
    """Of the known letters, from counts of nucleotides of shape (..., 4)."""
    return letters[..., 1:3].sum(axis=-1) / np.maximum(letters.sum(axis=-1), 1)


def resembles_shuffles(sequences: SequenceSet, shuffles: SequenceSet) -> bool:
    """Whether short words are as common as in one shuffle of each sequence, by chi-square. In a genome they are not."""
    k = max(round(math.log(_WORDS_COMPARED, sequences.alphabet.size)), 2)
    own, shuffled = (count_words(each, k, pooled=True)[0].astype(float) for each in (sequences, shuffles))
    return bool(((own - shuffled) ** 2 / np.maximum(own + shuffled, 1)).mean() < _STRUCTURED)


def stratify(
    covariates: Covariates, is_target: NDArray[np.bool_], *, composition: bool = True, dinucleotides: bool = True
) -> NDArray[np.int64]:
    """Each sequence's stratum, numbered from 0; shape (sequences,). Sets that differ only by chance have one stratum.

    Length, GC content and the rest of composition join the regression in turn, each if its gain in deviance exceeds
    the degrees of freedom by 1.5 standard deviations. Without `dinucleotides`, the rest is single letters and CpG, so
    that a run of U or of UG is still a difference.
    """
    fitted = slice(None, None, math.ceil(len(is_target) / _MAX_FITTED))
    design, coefficients = np.ones((len(is_target), 1), np.float32), np.zeros(1)
    coefficients, deviance = _fit_logistic(design[fitted], is_target[fitted], coefficients)
    for block in _covariate_blocks(covariates, composition, dinucleotides):
        wider = np.hstack([design, _standardise(block)])
        if added := wider.shape[1] - design.shape[1]:
            start = np.pad(coefficients, (0, added))
            wider_coefficients, wider_deviance = _fit_logistic(wider[fitted], is_target[fitted], start)
            if deviance - wider_deviance > added + 1.5 * math.sqrt(2 * added):
                design, coefficients, deviance = wider, wider_coefficients, wider_deviance
    log_odds = np.clip(design @ coefficients.astype(np.float32), -_MAX_LOG_ODDS, _MAX_LOG_ODDS)
    count = int(np.clip(len(is_target) // _SEQUENCES_PER_STRATUM, 4, _MAX_STRATA))
    edges = np.linspace(log_odds.min(), log_odds.max(), count + 1)[1:-1]
    return np.unique(np.searchsorted(edges, log_odds), return_inverse=True)[1]


def measure_overlap(strata: NDArray[np.int64], is_target: NDArray[np.bool_]) -> float:
    """The share of the sets' information that is left within strata: 1 where they are alike, 0 where none compare."""
    sizes, targets = np.bincount(strata), np.bincount(strata, is_target)
    return float((targets * (1 - targets / sizes)).sum() / (targets.sum() * (1 - is_target.mean())))


def _covariate_blocks(covariates: Covariates, composition: bool, dinucleotides: bool) -> list[NDArray[np.float32]]:
    windows, letters, pairs = (each.astype(np.float32) for each in covariates)
    lengths = _standardise(np.log1p(windows))
    blocks = [np.hstack([lengths, lengths[:, :1] ** 2, lengths[:, :1] ** 3])]
    if not composition:
        return blocks
    words = pairs if pairs.size and dinucleotides else letters
    shares = words / np.maximum(words.sum(axis=1, keepdims=True), 1)
    # The same share says more in a longer sequence.
    known = letters.sum(axis=1, keepdims=True)
    extra_length = known / max(known.mean(), 1) - 1
    rest = [shares[:, 1:]]
    if pairs.size:
        gc = _standardise(gc_shares(letters)[:, None])
        blocks.append(np.hstack([gc, gc**2, gc**3, gc * extra_length]))
        cpg = _standardise(pairs[:, [CPG]] / np.maximum(pairs.sum(axis=1, keepdims=True), 1))
        rest += [] if dinucleotides else [cpg]
        rest += [cpg**2, cpg * gc] if cpg.size and gc.size else []
    if extra_length.std() > 0.2:
        rest.append((shares - shares.mean(axis=0))[:, 1:] * extra_length)
    return [*blocks, np.hstack(rest)]


def _standardise(columns: NDArray[np.float32]) -> NDArray[np.float32]:
    """To mean 0 and variance 1. Constant columns are dropped."""
    varying = columns[:, np.ptp(columns, axis=0) > 1e-6]
    return (varying - varying.mean(axis=0)) / varying.std(axis=0)


def _fit_logistic(
    design: NDArray[np.float32], outcomes: NDArray[np.bool_], start: NDArray[np.float64]
) -> tuple[NDArray[np.float64], float]:
    """The coefficients and the penalised deviance, by Newton's method with step halving."""
    rows, signs = design.astype(np.float64), np.where(outcomes, -1.0, 1.0)

    def measure_deviance(coefficients: NDArray[np.float64]) -> float:
        return 2 * np.logaddexp(0, signs * (rows @ coefficients)).sum() + _RIDGE * coefficients @ coefficients

    coefficients, deviance = start, measure_deviance(start)
    for _ in range(30):
        chances = (1 + np.tanh(rows @ coefficients / 2)) / 2
        hessian = (rows.T * (chances * (1 - chances))) @ rows + _RIDGE * np.eye(len(start))
        step = np.linalg.solve(hessian, rows.T @ (outcomes - chances) - _RIDGE * coefficients)
        while (stepped := measure_deviance(coefficients + step)) > deviance + 1e-6:
            step /= 2
        gain, deviance, coefficients = deviance - stepped, stepped, coefficients + step
        if gain < 0.05:
            break
    return coefficients, float(deviance)


@kernel
def _count_words(
    codes: NDArray[np.uint8], offsets: NDArray[np.int64], size: int, k: int, counts: NDArray[np.int32]
) -> None:
    for sequence in range(len(offsets) - 1):
        row, run = counts[min(sequence, len(counts) - 1)], 0
        for position in range(offsets[sequence], offsets[sequence + 1]):
            run = run + 1 if codes[position] < size else 0
            if run >= k:
                word = 0
                for place in range(position - k + 1, position + 1):
                    word = word * size + codes[place]
                row[word] += 1
