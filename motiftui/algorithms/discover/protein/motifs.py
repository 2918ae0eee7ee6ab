"""From aligned sites to the motif that is reported."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior, Floats
from motiftui.algorithms.discover.protein.patterns.pattern import Pattern, shift_to_start, spell
from motiftui.model.alphabet import PROTEIN
from motiftui.model.consensus import any_letter, consensus_columns, conserved_span
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix, log_odds, score_words, to_probabilities
from motiftui.model.motif import Anchor, Motif, Rule

Windows = NDArray[np.uint8]  # shape (n, width)

_MIN_LETTER_NATS = 1.0  # of a column's evidence, for each residue that its symbol names


class Finding(NamedTuple):
    motif: Motif  # without sites
    places: NDArray[np.int64] = np.empty(0, np.int64)  # in `codes`, of the sites that a sliding motif was made from
    share: float = 0.0  # of the groups, with one of those
    is_domain: bool = False
    is_pattern: bool = False  # whether its sites are a pattern's matches, and not those of a matrix that grew

    @property
    def log10_evalue(self) -> float:
        return self.motif.log10_evalue or 0.0


def make_motif(
    sites: Windows, pattern: Pattern, prior: ColumnPrior, log10_evalue: float, anchor: Anchor | None = None
) -> Motif:
    """Its rule admits every one of these sites. It has no `sites` yet: a scan by the rule gives them."""
    matrix = fit_matrix(sites, prior)
    rule = Rule("matrix", float(score_windows(sites, matrix, prior.frequencies).min()), "disjoint", anchor=anchor)
    consensus = "".join(spell_columns(sites, pattern, prior))
    details = {"pattern": spell(shift_to_start(pattern))} if pattern else {}
    return Motif(consensus, PROTEIN, matrix, prior.frequencies, log10_evalue=log10_evalue, rule=rule, details=details)


def spell_columns(sites: Windows, pattern: Pattern, prior: ColumnPrior) -> list[str]:
    """The sites' consensus, with x where a column may well be background; there, any class of the pattern."""
    counts = count_letters(sites, PROTEIN.size)
    columns = consensus_columns(to_probabilities(CountMatrix(counts), 1e-9), PROTEIN, len(sites))
    sizes = np.array([len(symbol.strip("[]")) for symbol in columns])
    for column in np.flatnonzero(prior.evidence(counts, prior.frequencies) < _MIN_LETTER_NATS * sizes).tolist():
        columns[column] = any_letter(PROTEIN)
    for column, members in pattern:
        if 0 <= column < len(columns) and columns[column] == any_letter(PROTEIN):
            columns[column] = spell(((0, members),))
    return columns


def fit_matrix(sites: Windows, prior: ColumnPrior) -> ProbabilityMatrix:
    return prior.posterior_mean(count_letters(sites, PROTEIN.size), prior.frequencies)


def choose_span(sites: Windows, pattern: Pattern, prior: ColumnPrior, widths: range) -> slice:
    """The sites' conserved columns, and any of the pattern's."""
    return conserved_span(fit_matrix(sites, prior), spell_columns(sites, pattern, prior), PROTEIN, widths)


def score_windows(windows: Windows, matrix: ProbabilityMatrix, background: Floats) -> Floats:
    """In bits; minus infinity for a window with an unknown letter."""
    return score_words(log_odds(matrix, background), windows)
