"""From EM's estimates to the motif that is reported."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.common.em.mixture import make_palindromic, place_sites
from motiftui.algorithms.common.em.zoops import log10_discount
from motiftui.algorithms.common.profile import calibrate_rule
from motiftui.algorithms.em.model import Estimates, OopsModel
from motiftui.model.consensus import any_letter, consensus_columns
from motiftui.model.gaps import Gap, insert_spacer
from motiftui.model.matrices import ProbabilityMatrix, log_odds, score_words
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, site_codes
from motiftui.runtime.context import Context
from motiftui.stats.evalue import log10_evalue

_SITE_COUNTS_TRIED = 30


def build_motif(
    model: OopsModel, estimates: Estimates, sequences: SequenceSet, context: Context, prune: bool = False
) -> Motif:
    """Where the sites' gaps differ, so does the motif's; each site spans its own.

    With `prune`, the weakest sites are left out for as long as that improves the E-value.
    """
    background, both_strands, alphabet = model.windows.background, model.windows.both_strands, sequences.alphabet
    places, gaps = model.best_sites(estimates)
    first, width = model.blocks[0], sum(model.blocks)
    sites = place_sites(sequences, places, width)
    sites["end"] += gaps
    letters = np.empty((len(sites), width), np.uint8)
    for length in np.unique(gaps).tolist():
        letters[gaps == length] = np.delete(
            site_codes(sequences, sites[gaps == length], width + length), np.s_[first : first + length], 1
        )
    choices = [np.arange(len(sites))]
    if prune:
        order = np.argsort(-score_words(log_odds(estimates.matrix, background), letters), kind="stable")
        sizes = np.unique(np.geomspace(2, len(sites), _SITE_COUNTS_TRIED).round().astype(int))
        choices = [np.sort(order[:size]) for size in sizes]
    evalues = [_log10_evalue(model, letters[kept], sites[kept], int(gaps.min())) for kept in choices]
    kept, evalue = choices[np.argmin(evalues)], min(evalues)
    sites, gaps, letters = sites[kept], gaps[kept], letters[kept]
    lengths, frequencies = np.unique(gaps, return_counts=True)
    counts = count_letters(letters, alphabet.size)
    blocks = ProbabilityMatrix(model.apply_constraints(counts, background).round(10))
    weights = log_odds(blocks, background)

    gap = Gap.from_counts(first, lengths.tolist(), frequencies.tolist())
    commonest = gap.commonest
    details: dict[str, Any] = {"log likelihood ratio": round(float(estimates.log_likelihood), 1)}
    if len(model.gaps):
        symbols = consensus_columns(blocks, alphabet, len(sites))
        details |= {
            "blocks": " ".join(["".join(symbols[:first]), "".join(symbols[first:])]),
            "commonest gap": commonest,
        }
    matrix = insert_gap(model, blocks, commonest)
    blank = np.insert(~model.used, [first] * commonest, True)
    columns = np.where(blank, any_letter(alphabet), consensus_columns(matrix, alphabet, len(sites))).tolist()
    rule = Rule("matrix", float(weights.min(axis=1).sum()) - 1, "best", both_strands)
    motif = Motif("".join(columns), alphabet, matrix, background, sites, float(evalue), rule)
    if len(lengths) > 1:
        threshold = rule.threshold + min(map(gap.penalty, gap.lengths))  # every sequence's best site passes
        motif = replace(
            motif, consensus=gap.spell(columns, any_letter(alphabet)), gap=gap, rule=replace(rule, threshold=threshold)
        )
    return calibrate_rule(replace(motif, details=details), sequences, context)


def _log10_evalue(model: OopsModel, letters: NDArray[np.uint8], sites: Sites, shortest_gap: int) -> float:
    """Of the sites whose blocks have these letters, of shape (sites, width)."""
    windows = model.windows
    counts = count_letters(letters, len(windows.background))
    informative = (make_palindromic(counts) if model.palindrome else counts)[model.used]
    lengths = windows.sequences.lengths - (len(counts) + shortest_gap - len(informative))
    evalue = log10_evalue(
        informative, windows.background, lengths, "zoops", windows.both_strands and not model.palindrome
    )
    gap_choices = len(sites) * np.log10(max(len(model.gaps), 1))  # each site chose its gap too
    return float(evalue + gap_choices + log10_discount(windows, sites))


def insert_gap(model: OopsModel, matrix: ProbabilityMatrix, gap: int) -> ProbabilityMatrix:
    return insert_spacer(matrix, Gap(model.blocks[0], gap, (1.0,)), model.windows.background)
