"""From a profile method's sites to the motif that it reports."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix, log_odds
from motiftui.model.motif import Motif, Rule, degenerate_letters
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, make_sites, site_codes, site_counts
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.scanning.windows import TOLERANCE
from motiftui.stats.evalue import log10_evalue
from motiftui.stats.pvalues import log10_pvalues


def profile_motif(
    sequences: SequenceSet,
    sites: Sites,
    width: int,
    both_strands: bool = False,
    model: str = "zoops",
    *,
    background: NDArray[np.float64] | None = None,
    matrix: ProbabilityMatrix | None = None,
    details: dict[str, Any] | None = None,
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
    sites = sites.copy()
    sites["log10_pvalue"] = log10_pvalues(weights, background, scores)
    rule = Rule("matrix", float(scores.min()), "disjoint" if model == "anr" else "best", both_strands)
    evalue = log10_evalue(counts, background, sequences.lengths, model, both_strands)
    consensus = degenerate_letters(matrix, sequences.alphabet)
    motif = Motif(consensus, sequences.alphabet, matrix, background, sites, evalue, rule, details=details or {})
    return calibrate_rule(motif, sequences, context)


def calibrate_rule(motif: Motif, sequences: SequenceSet, context: Context | None = None) -> Motif:
    """The motif with its matrix rule's threshold raised until a scan finds as many sites as it has.

    Where no threshold does, because windows tie, the nearest count is reached by adding those windows or dropping
    the weakest sites. That never happens to a motif with a site in every sequence.
    """
    assert motif.rule is not None
    scanned = find_sites(motif, sequences, context)
    scores = site_scores(sequences, scanned, log_odds(motif.matrix, motif.background))
    scanned, threshold = _cut_at_count(scanned, scores, len(motif.sites))
    sites = motif.sites[np.argsort(motif.sites["log10_pvalue"], kind="stable")][: len(scanned)]
    if len(sites) < len(scanned):
        overlap_width = motif.width if motif.rule.keep == "disjoint" else None
        extra = scanned[_are_free(sequences, scanned, sites, overlap_width)]
        sites = np.concatenate([sites, extra[: len(scanned) - len(sites)]])
    if len(sites) < len(scanned):
        sites = scanned
    sites = make_sites(sites["sequence"], sites["start"], sites["end"], sites["strand"], sites["log10_pvalue"])
    return replace(motif, sites=sites, rule=replace(motif.rule, threshold=threshold))


def site_scores(sequences: SequenceSet, sites: Sites, weights: WeightMatrix) -> NDArray[np.float64]:
    """The sum over positions i of weights[i, the site's letter at i]; shape (sites,)."""
    columns = site_codes(sequences, sites, len(weights)).T
    return sum((row[letters] for row, letters in zip(weights, columns, strict=True)), np.zeros(len(sites)))


def _cut_at_count(sites: Sites, scores: NDArray[np.float64], wanted: int) -> tuple[Sites, float]:
    """The best sites, as near to `wanted` in number as ties allow, and the threshold that admits them."""
    order = np.argsort(-scores, kind="stable")
    cuts = np.flatnonzero(np.diff(scores[order], append=-np.inf) < -2 * TOLERANCE) + 1
    count = cuts[np.abs(cuts - wanted).argmin()]
    return sites[order[:count]], float(scores[order[count - 1]])


def _are_free(sequences: SequenceSet, candidates: Sites, sites: Sites, width: int | None) -> NDArray[np.bool_]:
    """Which candidates overlap no site or, with no width, lie in a sequence without one."""
    if width is None:
        return ~np.isin(candidates["sequence"], sites["sequence"])
    taken = np.sort(sequences.offsets[sites["sequence"]] + sites["start"])
    starts = sequences.offsets[candidates["sequence"]] + candidates["start"]
    return np.searchsorted(taken, starts - width, "right") == np.searchsorted(taken, starts + width)
