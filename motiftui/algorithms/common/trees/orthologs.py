"""A motif from one site in each of several species."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import Alphabet
from motiftui.model.motif import Motif, best_letters
from motiftui.model.sites import Sites


def aligned_motif(
    rows: list[str], sites: Sites, alphabet: Alphabet, background: NDArray[np.float64], details: dict[str, Any]
) -> Motif:
    """The matrix has the columns that half the rows fill. `details["alignment"]` is the consensus, then the rows."""
    codes = np.frombuffer("".join(rows).encode().translate(alphabet.encoding()), np.uint8).reshape(len(rows), -1)
    counts = (codes[..., None] == np.arange(alphabet.size)).sum(axis=0)
    filled = 2 * counts.sum(axis=1) >= len(rows)
    consensus = "".join(np.where(filled, list(best_letters(counts, alphabet)), "-"))
    matrix = counts[filled] / counts[filled].sum(axis=1, keepdims=True)
    details = {**details, "alignment": [consensus, *rows]}
    return Motif(consensus.replace("-", ""), alphabet, matrix, background, sites, details=details)
