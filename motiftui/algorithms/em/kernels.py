"""The E step for two blocks across a variable gap."""

import math

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from motiftui.kernels.jit import FAST_MATH, kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@kernel(fastmath=FAST_MATH)
def expect_pairs(
    ratios: Floats,
    max_widths: NDArray[np.int32],
    offsets: Integers,
    widths: Integers,
    gaps: Integers,
    gap_probabilities: Floats,
    place_totals: Floats,
    posteriors: Floats,
    gap_counts: Floats,
) -> float:
    """Add up the posteriors of every place and gap, and return the log likelihood ratio to the background.

    A site's posterior is P(gap) / places * the two blocks' likelihood ratios, over the sum of that in its sequence.
    `ratios` and `posteriors` have shape (2 blocks, strands, windows); on the reverse strand the second block comes
    first. `gap_probabilities` has shape (gaps,), and `place_totals`, the places for a site, (gaps, sequences).
    """
    likelihood = 0.0
    for sequence in range(len(offsets) - 1):
        start, total = offsets[sequence], 0.0
        for summing in (True, False):
            for gap in range(len(gaps)):
                if place_totals[gap, sequence] == 0:
                    continue
                span, prior = widths[0] + gaps[gap] + widths[1], gap_probabilities[gap] / place_totals[gap, sequence]
                for strand in range(ratios.shape[1]):
                    left, right, step = strand, 1 - strand, uint64(widths[strand] + gaps[gap])
                    scale, mass = prior if summing else prior / (total + 1e-300), 0.0
                    for index in range(offsets[sequence + 1] - start - span + 1):
                        here = uint64(start + index)
                        posterior = scale * ratios[left, strand, here] * ratios[right, strand, here + step]
                        posterior = posterior if max_widths[here] >= span else 0.0
                        mass += posterior
                        if not summing:
                            posteriors[left, strand, here] += posterior
                            posteriors[right, strand, here + step] += posterior
                    if summing:
                        total += mass
                    else:
                        gap_counts[gap] += mass
        if place_totals[0, sequence] > 0:
            likelihood += math.log(total + 1e-300)
    return likelihood
