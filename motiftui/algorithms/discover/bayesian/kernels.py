"""The two steps of variational Bayes for a motif with any number of sites in a sequence."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel


class Text(NamedTuple):
    """A set, as the kernels read it."""

    codes: NDArray[np.uint8]
    pairs: NDArray[np.uint16]  # each letter and the next, as one code
    offsets: NDArray[np.int64]
    null_sums: NDArray[np.float64]  # of the letters' log probabilities where there is no motif, up to each index


class Placement(NamedTuple):
    """Where in each sequence a site is expected. Both arrays have shape (sequences, 2)."""

    regions: NDArray[np.int64]  # the first and past-the-last start in `codes` of a window that is in the region
    log_priors: NDArray[np.float64]  # of a site at one start, on one strand: outside the region, and inside it


class LikelyWindows(NamedTuple):
    """The windows that may be sites. Sequence i has those from `bounds[i]` to `bounds[i + 1]`."""

    width: int
    starts: NDArray[np.int64]  # indices of `codes`
    odds: NDArray[np.float64]  # of a site, on each strand; after `sum_backward`, its probability
    bounds: NDArray[np.int64]


@kernel
def score_windows(
    text: Text, tables: NDArray[np.float32], placement: Placement, limits: tuple[float, float], windows: LikelyWindows
) -> int:
    """Fill `windows` with those whose log odds pass the first of the `limits`, capped at the second; count them.

    `tables[j, pair, strand]` scores a window's j-th pair of letters. From that is taken the window's log probability
    where there is no motif, and to it is added the log prior of its place.
    """
    _, pairs, offsets, null_sums = text
    regions, log_priors = placement
    min_log_odds, max_log_odds = limits
    width, starts, odds, bounds = windows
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
def sum_forward(windows: LikelyWindows, before: NDArray[np.float64], totals: NDArray[np.float64]) -> None:
    """The forward pass: `totals[i, k]` sums the odds of all ways to place k disjoint sites in sequence i.

    `before[m, k]` does so over the windows that end before window m starts. Both come in as zeros.
    """
    width, starts, odds, bounds = windows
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
def sum_backward(windows: LikelyWindows, before: NDArray[np.float64], count_weights: NDArray[np.float64]) -> None:
    """The backward pass: turn `odds` into the posterior probability of a site in each window, on each strand.

    `count_weights[i, k]` is the prior weight of k sites, divided by sequence i's likelihood ratio. Once used, each row
    of `before` is overwritten with the sum over what follows its window.
    """
    width, starts, odds, bounds = windows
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
    text: Text, windows: LikelyWindows, margin: int, min_probability: float, counts: NDArray[np.float64]
) -> None:
    """Expected letter counts of the sites and their margins, in `counts` of shape (width + 2 margin, letters + 2).

    The last two columns sum the unknown letters, and minus the background log probabilities of the known ones.
    """
    codes, _, offsets, null_sums = text
    _, starts, probabilities, bounds = windows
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
