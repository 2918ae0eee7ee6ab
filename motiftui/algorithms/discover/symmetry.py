"""The sites of a dimer read the same on both strands, so each half tells of the other."""

import numpy as np

from motiftui.model.matrices import reverse_complement
from motiftui.model.motif import Matrix

_SYMMETRY = 0.5


def folded(matrix: Matrix) -> Matrix | None:
    """Averaged with its own reverse complement, where it resembles that. A missing end is thereby restored."""
    centred = matrix - 0.25
    overlaps = sum(np.convolve(centred[:, letter], centred[:, 3 - letter]) for letter in range(4))
    if np.max(overlaps) <= _SYMMETRY * (centred**2).sum():
        return None
    extra = int(np.argmax(overlaps)) - (len(centred) - 1)
    padded = np.pad(centred, ((max(-extra, 0), max(extra, 0)), (0, 0))) + 0.25
    return (padded + reverse_complement(padded)) / 2
