"""The two steps of variational Bayes for a motif with any number of sites in a sequence."""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel


@kernel
def score_windows(
    pairs: NDArray[np.uint16],
    offsets: NDArray[np.int64],
    tables: NDArray[np.float32],
    width: int,
    null_sums: NDArray[np.float64],
    regions: NDArray[np.int64],
    log_priors: NDArray[np.float64],
    min_log_odds: float,
    max_log_odds: float,
    starts: NDArray[np.int64],
    odds: NDArray[np.float64],
    bounds: NDArray[np.int64],
) -> int:
    """List the windows that may be sites, with their odds on each strand; return how many there are.

    `tables[j, pair, strand]` scores a window's j-th pair of letters. From that is taken the window's share of
    `null_sums`, and to it is added the sequence's `log_priors` for a start outside or inside its `regions`.
    Sequence i's windows are those from `bounds[i]` to `bounds[i + 1]`.
    """
    count = 0
    for sequence in range(len(offsets) - 1):
        first, last = regions[sequence, 0], regions[sequence, 1]
        outside, inside = log_priors[sequence, 0], log_priors[sequence, 1]
        for start in range(offsets[sequence], offsets[sequence + 1] - width + 1):
            log_null = null_sums[np.uint64(start + width)] - null_sums[np.uint64(start)]
            forward = reverse = np.float32((inside if first <= start < last else outside) - log_null)
            for group in range(len(tables)):
                pair = pairs[np.uint64(start + 2 * group)]
                forward += tables[group, pair, 0]
                reverse += tables[group, pair, 1]
            if max(forward, reverse) > min_log_odds:
                starts[count] = start
                odds[count, 0] = math.exp(min(float(forward), max_log_odds))
                odds[count, 1] = math.exp(min(float(reverse), max_log_odds))
                count += 1
        bounds[sequence + 1] = count
    return count


@kernel
def sum_forward(
    starts: NDArray[np.int64],
    odds: NDArray[np.float64],
    bounds: NDArray[np.int64],
    width: int,
    before: NDArray[np.float64],
    totals: NDArray[np.float64],
) -> None:
    """The forward pass: `totals[i, k]` sums the odds of all ways to place k disjoint sites in sequence i.

    `before[m, k]` does so over the windows that end before window m starts. Both come in as zeros.
    """
    max_sites = totals.shape[1] - 1
    for sequence in range(len(totals)):
        running = totals[sequence]
        running[0] = 1.0
        ended, last = bounds[sequence], bounds[sequence + 1]
        for window in range(bounds[sequence], last + 1):
            while ended < window and (window == last or starts[ended] + width <= starts[window]):
                for k in range(max_sites):
                    running[k + 1] += before[ended, k] * (odds[ended, 0] + odds[ended, 1])
                ended += 1
            if window < last:
                for k in range(max_sites):
                    before[window, k] = running[k]


@kernel
def sum_backward(
    starts: NDArray[np.int64],
    odds: NDArray[np.float64],
    bounds: NDArray[np.int64],
    width: int,
    before: NDArray[np.float64],
    count_weights: NDArray[np.float64],
) -> None:
    """The backward pass: turn `odds` into the posterior probability of a site in each window, on each strand.

    `count_weights[i, k]` is the prior weight of k sites, divided by sequence i's likelihood ratio. Once used, each row
    of `before` is overwritten with the sum over what follows its window.
    """
    max_sites = count_weights.shape[1] - 1
    for sequence in range(len(count_weights)):
        running = count_weights[sequence]
        begun = bounds[sequence + 1] - 1
        for window in range(begun, bounds[sequence] - 1, -1):
            while starts[begun] >= starts[window] + width:
                for k in range(max_sites):
                    running[k] += before[begun, k]
                begun -= 1
            both, probability = odds[window, 0] + odds[window, 1], 0.0
            for k in range(max_sites):
                probability += before[window, k] * running[k + 1]
                before[window, k] = both * running[k + 1]
            odds[window, 0] *= probability
            odds[window, 1] *= probability


@kernel
def count_sites(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    null_sums: NDArray[np.float64],
    starts: NDArray[np.int64],
    probabilities: NDArray[np.float64],
    bounds: NDArray[np.int64],
    margin: int,
    min_probability: float,
    counts: NDArray[np.float64],
) -> None:
    """Expected letter counts of the sites and their margins, in `counts` of shape (width + 2 margin, letters + 2).

    The last two columns sum the unknown letters, and minus the background log probabilities of the known ones.
    """
    span, unknown = len(counts), counts.shape[1] - 2
    for sequence in range(len(offsets) - 1):
        for window in range(bounds[sequence], bounds[sequence + 1]):
            for strand in range(2):
                probability = probabilities[window, strand]
                if probability < min_probability:
                    continue
                for step in range(span):
                    position = starts[window] - margin + step
                    column = span - 1 - step if strand else step
                    if offsets[sequence] <= position < offsets[sequence + 1] and codes[position] < unknown:
                        counts[column, unknown - 1 - codes[position] if strand else codes[position]] += probability
                        counts[column, unknown + 1] -= probability * (null_sums[position + 1] - null_sums[position])
                    else:
                        counts[column, unknown] += probability


@kernel
def _digamma(x: float) -> float:
    """By the recurrence psi(x) = psi(x + 1) - 1 / x, then the asymptotic series."""
    shift = 0.0
    while x < 5:
        shift += 1 / x
        x += 1
    square = 1 / (x * x)
    return math.log(x) - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252)) - shift


@kernel
def score_columns(
    counts: NDArray[np.float64],
    alphas: NDArray[np.float64],
    log_constants: NDArray[np.float64],
    log_joints: NDArray[np.float64],
    expected_logs: NDArray[np.float64],
) -> None:
    """For counts n of shape (columns, letters) and Dirichlet components a of shape (components, letters):

    log_joints[j, c] = log_constants[c] + sum over l of lgamma(n[j, l] + a[c, l]) - lgamma(sum of n[j] + a[c])
    expected_logs[j, c, l] = digamma(n[j, l] + a[c, l]) - digamma(sum of n[j] + a[c])
    """
    for column in range(len(counts)):
        for component in range(len(alphas)):
            total, log = 0.0, log_constants[component]
            for letter in range(alphas.shape[1]):
                count = counts[column, letter] + alphas[component, letter]
                total += count
                log += math.lgamma(count)
                expected_logs[column, component, letter] = _digamma(count)
            log_joints[column, component] = log - math.lgamma(total)
            digamma_total = _digamma(total)
            for letter in range(alphas.shape[1]):
                expected_logs[column, component, letter] -= digamma_total
