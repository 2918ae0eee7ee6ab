"""A motif from one site in each of several species."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.common.trees.details import SiteAlignment
from motiftui.model.alphabet import Alphabet
from motiftui.model.matrices import CountMatrix, to_probabilities
from motiftui.model.motif import Motif, best_letters
from motiftui.model.sites import Sites


def build_ortholog_motif(
    rows: list[str], sites: Sites, alphabet: Alphabet, background: NDArray[np.float64]
) -> tuple[Motif, SiteAlignment]:
    """From one aligned row for each site. The matrix has the columns that at least half the rows fill."""
    codes = np.frombuffer("".join(rows).encode().translate(alphabet.encoding()), np.uint8).reshape(len(rows), -1)
    counts = count_letters(codes.copy(), alphabet.size)
    filled = 2 * counts.sum(axis=1) >= len(rows)
    matrix = to_probabilities(CountMatrix(counts[filled]))
    consensus = best_letters(matrix, alphabet)
    gapped_consensus = np.full(len(filled), "-")
    gapped_consensus[filled] = list(consensus)
    return Motif(consensus, alphabet, matrix, background, sites), SiteAlignment("".join(gapped_consensus), rows)
