"""From EM's estimates to the motif that is reported."""

from dataclasses import replace
from typing import Any

import numpy as np

from motiftui.algorithms.common.em.mixture import make_palindromic, place_sites
from motiftui.algorithms.common.profile import calibrate_rule
from motiftui.algorithms.em.model import Estimates, OopsModel
from motiftui.model.consensus import any_letter, consensus_columns
from motiftui.model.gaps import Gap
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix, log_odds
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import site_codes
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.stats.evalue import log10_evalue
from motiftui.stats.pvalues import log10_pvalues


def build_motif(model: OopsModel, estimates: Estimates, sequences: SequenceSet, context: Context) -> Motif:
    """Where the sites' gaps differ, so does the motif's; each site spans its own."""
    background, both_strands, alphabet = model.windows.background, model.windows.both_strands, sequences.alphabet
    places, gaps = model.best_sites(estimates)
    first, width = model.blocks[0], sum(model.blocks)
    sites = place_sites(sequences, places, width)
    sites["end"] += gaps
    letters = np.empty((len(sites), width), np.uint8)
    lengths, frequencies = np.unique(gaps, return_counts=True)
    for length in lengths.tolist():
        letters[gaps == length] = np.delete(
            site_codes(sequences, sites[gaps == length], width + length), np.s_[first : first + length], 1
        )
    counts = CountMatrix(np.array([np.bincount(column, minlength=alphabet.size) for column in letters.T], float))
    blocks = ProbabilityMatrix(model.apply_constraints(counts, background).round(10))
    weights = log_odds(blocks, background)
    sites["log10_pvalue"] = log10_pvalues(weights, background, weights[np.arange(width), letters].sum(axis=1))

    gap = Gap.from_counts(first, lengths.tolist(), frequencies.tolist())
    commonest = gap.commonest
    symmetric = make_palindromic(counts) if model.palindrome else counts
    informative = CountMatrix(symmetric[model.used])
    effective_lengths = sequences.lengths - (width + lengths[0] - len(informative))
    evalue = log10_evalue(informative, background, effective_lengths, "oops", both_strands and not model.palindrome)
    details: dict[str, Any] = {"log likelihood ratio": round(float(estimates.log_likelihood), 1)}
    if len(model.gaps):
        evalue += len(sites) * np.log10(len(model.gaps))  # each site chose its gap too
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
        return replace(motif, sites=find_sites(motif, sequences, context), details=details)
    return replace(calibrate_rule(motif, sequences, context), details=details)


def insert_gap(model: OopsModel, matrix: ProbabilityMatrix, gap: int) -> ProbabilityMatrix:
    first = model.blocks[0]
    spacer = np.tile(model.windows.background, (gap, 1))
    return ProbabilityMatrix(np.concatenate([matrix[:first], spacer, matrix[first:]]))
