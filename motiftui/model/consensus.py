"""A matrix as text: IUPAC codes for nucleotides, and letters, classes such as [ST] and x for other alphabets."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import IUPAC, Alphabet
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix

_LARGEST_CLASS = 4
_MIN_SHARES = (0.45, 0.6, 0.7, 0.75)  # of a column, that a letter or a class of 2, 3 or 4 must hold
_MIN_COPIES = 1.5  # a letter that one site alone has is not conserved


def spell_consensus(matrix: ProbabilityMatrix, alphabet: Alphabet, site_count: int = 0, gap: Gap | None = None) -> str:
    """Such as TGASTCA, RRx[ST] or GTCATG-N(4-7)-TTGCAC. It reads back as a pattern."""
    columns = consensus_columns(matrix, alphabet, site_count)
    return gap.spell(columns, any_letter(alphabet)) if gap else "".join(columns)


def consensus_columns(matrix: ProbabilityMatrix, alphabet: Alphabet, site_count: int = 0) -> list[str]:
    """The symbol of each position: that set of letters whose indicator has the greatest cosine with the column.

    `site_count` is how many sites the matrix was made from, or 0 where that is not known.
    """
    if not alphabet.nucleic:
        return [_spell_column(column, alphabet, site_count) for column in matrix]
    codes = "".join(IUPAC).replace("T", alphabet.letters[3])
    members = np.array([[letter in group for letter in "ACGT"] for group in IUPAC.values()], float)
    cosines = matrix @ (members / np.sqrt(members.sum(axis=1, keepdims=True))).T
    return [codes[index] for index in cosines.argmax(axis=1).tolist()]


def any_letter(alphabet: Alphabet) -> str:
    """The symbol of a position that is not conserved."""
    return "x" if alphabet.wildcard == "X" else alphabet.wildcard


def informative_span(matrix: ProbabilityMatrix, alphabet: Alphabet, site_count: int = 0, min_width: int = 2) -> slice:
    """The columns from the first conserved one to the last, with the best of the flanks that `min_width` needs."""
    widths = range(min_width, max(min_width, len(matrix)) + 1)
    return conserved_span(matrix, consensus_columns(matrix, alphabet, site_count), alphabet, widths)


def conserved_span(matrix: ProbabilityMatrix, symbols: list[str], alphabet: Alphabet, widths: range) -> slice:
    """The columns from the first whose symbol is conserved to the last, or as near to that as an allowed width goes."""
    conserved = np.flatnonzero(np.array(symbols) != any_letter(alphabet))
    start, stop = (int(conserved[0]), int(conserved[-1]) + 1) if len(conserved) else (0, len(matrix))
    peaks = matrix.max(axis=1)
    while stop - start > widths[-1]:
        if peaks[start] < peaks[stop - 1]:
            start += 1
        else:
            stop -= 1
    while stop - start < min(widths[0], len(matrix)):
        if stop == len(matrix) or (start > 0 and peaks[start - 1] > peaks[stop]):
            start -= 1
        else:
            stop += 1
    return slice(start, stop)


def _spell_column(column: NDArray[np.float64], alphabet: Alphabet, site_count: int) -> str:
    order = np.argsort(-column, kind="stable")
    shares = column[order].cumsum()
    size = int((shares / np.sqrt(np.arange(1, len(column) + 1))).argmax()) + 1
    if site_count > 1:
        size = min(size, int(np.count_nonzero(column * site_count >= min(_MIN_COPIES, site_count / 2 + 0.1))))
    if not 0 < size <= min(_LARGEST_CLASS, len(column) - 1) or shares[size - 1] < _MIN_SHARES[size - 1]:
        return any_letter(alphabet)
    letters = "".join(alphabet.letters[code] for code in sorted(order[:size]))
    return letters if size == 1 else f"[{letters}]"
