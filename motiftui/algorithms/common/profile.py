"""From a profile method's sites to the motif that it reports."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import site_counts
from motiftui.model.consensus import informative_span, spell_consensus
from motiftui.model.gaps import expand_gap
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix, log_odds, score_words
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, make_sites, site_codes
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.scanning.windows import TOLERANCE
from motiftui.stats.evalue import log10_evalue


def profile_motif(
    sequences: SequenceSet,
    sites: Sites,
    width: int,
    both_strands: bool = False,
    model: str = "zoops",
    *,
    background: NDArray[np.float64] | None = None,
    matrix: ProbabilityMatrix | None = None,
    context: Context | None = None,
) -> Motif:
    """The motif of one or more sites: matrix, E-value, site p-values and the rule by which a scan finds them.

    The matrix is the sites' letter frequencies unless one is given. See `calibrate_rule` for when the sites may change.
    """
    background = sequences.frequencies(both_strands) if background is None else background
    counts = site_counts(sequences, sites, width)
    if matrix is None:
        matrix = ProbabilityMatrix(counts / len(sites))
    weights = log_odds(matrix, background)
    scores = site_scores(sequences, sites, weights)
    rule = Rule("matrix", float(scores.min()), "disjoint" if model == "anr" else "best", both_strands)
    evalue = log10_evalue(counts, background, sequences.lengths, model, both_strands)
    consensus = spell_consensus(matrix, sequences.alphabet, len(sites))
    motif = Motif(consensus, sequences.alphabet, matrix, background, sites, evalue, rule)
    return calibrate_rule(motif, sequences, context)


def calibrate_rule(motif: Motif, sequences: SequenceSet, context: Context | None = None) -> Motif:
    """The motif with the sites that a scan finds, its rule's threshold raised until they are as many as it had.

    Where no threshold gives that count, because windows tie, the nearest count is taken.
    """
    assert motif.rule is not None
    scanned = find_sites(motif, sequences, context)
    scores = _motif_scores(motif, sequences, scanned)
    threshold = _threshold_at_count(scores, len(motif.sites))
    motif = replace(motif, rule=replace(motif.rule, threshold=threshold))
    return with_sites(motif, scanned[scores >= threshold - TOLERANCE])


def trim_flanks(motif: Motif, sequences: SequenceSet, min_width: int = 2, context: Context | None = None) -> Motif:
    """Without the positions at its ends that are not conserved, in its matrix, its sites and its consensus alike.

    A matrix rule is set again, so that a scan still finds the motif's sites. The E-value stays that of the search.
    """
    site_count = len(motif.sites)
    span = informative_span(motif.matrix, motif.alphabet, site_count, min_width)
    gap = motif.gap
    if gap:  # each block keeps a column
        span = slice(min(span.start, gap.start - 1), max(span.stop, gap.end + 1))
        gap = replace(gap, start=gap.start - span.start)
    before, after = span.start, motif.width - span.stop
    if not before and not after:
        return motif
    matrix, sites = ProbabilityMatrix(motif.matrix[span].copy()), motif.sites
    starts = sites["start"] + np.where(sites["strand"] > 0, before, after)
    ends = sites["end"] - np.where(sites["strand"] > 0, after, before)
    sites = make_sites(sites["sequence"], starts, ends, sites["strand"], sites["log10_pvalue"])
    consensus = spell_consensus(matrix, motif.alphabet, site_count, gap)
    motif = replace(motif, consensus=consensus, matrix=matrix, sites=sites, gap=gap)
    return reset_rule(motif, sequences, context) if motif.rule and site_count else motif


def reset_rule(motif: Motif, sequences: SequenceSet, context: Context | None = None) -> Motif:
    """After a change to its matrix or sites: the motif with a threshold that gives as many sites as it has."""
    assert motif.rule is not None
    rule = replace(motif.rule, threshold=float(_motif_scores(motif, sequences, motif.sites).min()))
    return calibrate_rule(replace(motif, rule=rule), sequences, context)


def with_sites(motif: Motif, sites: Sites) -> Motif:
    """The motif with these sites, and with the detail of how many sequences hold them."""
    holders = len(np.unique(sites["sequence"]))
    return replace(motif, sites=sites, details=motif.details | {"sequences with a site": holders})


def site_scores(sequences: SequenceSet, sites: Sites, weights: WeightMatrix) -> NDArray[np.float64]:
    return score_words(weights, site_codes(sequences, sites, len(weights)))


def _motif_scores(motif: Motif, sequences: SequenceSet, sites: Sites) -> NDArray[np.float64]:
    """Each site's score under the motif, at the site's own length of gap."""
    scores, lengths = np.empty(len(sites)), sites["end"] - sites["start"]
    for weights in expand_gap(log_odds(motif.matrix, motif.background), motif.gap):
        scores[lengths == len(weights)] = site_scores(sequences, sites[lengths == len(weights)], weights)
    return scores


def _threshold_at_count(scores: NDArray[np.float64], wanted: int) -> float:
    """The threshold that admits as near to `wanted` of the scores as ties allow."""
    ranked = np.sort(scores)[::-1]
    counts = np.flatnonzero(np.diff(ranked, append=-np.inf) < -2 * TOLERANCE) + 1
    return float(ranked[counts[np.abs(counts - wanted).argmin()] - 1])
