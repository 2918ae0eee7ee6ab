"""From a motif that was found in one sequence of each group to its sites in all the sequences."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.common.profile import reset_rule, site_scores, with_sites
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.model.consensus import spell_consensus
from motiftui.model.matrices import CountMatrix, log_odds, to_probabilities
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import site_codes
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.stats.priors import Prior

_LONGEST_READ = 50  # letters; in a list of sites, peptides or SELEX reads, every copy counts in the matrix
_CONVINCING_BITS = 2  # beyond what the best of a sequence's windows scores by chance


def scan_sites(motif: Motif, sequences: SequenceSet, context: Context | None = None) -> Motif:
    """The motif with the sites that its rule finds."""
    sites = find_sites(motif, sequences, context)
    if motif.rule and motif.rule.kind == "word":  # a scan leaves out p-values, which depend only on the mismatches
        word = SequenceSet.from_strings([motif.consensus], motif.alphabet).codes
        scorer = WordScorer(WordWindows(sequences, motif.width, motif.rule.both_strands), int(motif.rule.threshold))
        mismatches = (site_codes(sequences, sites, motif.width) != word).sum(axis=1)
        sites["log10_pvalue"] = np.log10(scorer.ball_probabilities(word[None])[0])[mismatches]
    return with_sites(motif, sites)


def add_relatives(
    motif: Motif, sequences: SequenceSet, *, in_every_sequence: bool, recount: bool, context: Context | None = None
) -> Motif:
    """The motif's sites, which index the `sequences` and lie in their groups' representatives, and those of the rest.

    A matrix fits its own sites better than it fits their homologues, so these are looked for with pseudocounts.
    With `recount`, the matrix is then that of all the sites, with equal weight for each group.
    """
    assert motif.rule is not None and sequences.groups is not None
    if motif.rule.kind != "matrix":
        return scan_sites(motif, sequences, context)
    if in_every_sequence:
        sites = find_sites(replace(motif, rule=replace(motif.rule, threshold=-np.inf)), sequences, context)
    elif recount:
        matrix = Prior(motif.alphabet, motif.background).matrix(motif.matrix * len(motif.sites))
        weakest = site_scores(sequences, motif.sites, log_odds(matrix, motif.background)).min()
        threshold = min(weakest, math.log2(2 * sequences.shape.mean_length) + _CONVINCING_BITS)
        lenient = replace(motif, matrix=matrix, rule=replace(motif.rule, threshold=float(threshold)))
        sites, holders = find_sites(lenient, sequences, context), motif.sites["sequence"]
        is_relative = np.isin(sequences.groups[sites["sequence"]], sequences.groups[holders])
        sites = np.concatenate([motif.sites, sites[is_relative & ~np.isin(sites["sequence"], holders)]])
    else:
        return scan_sites(motif, sequences, context)
    motif = replace(motif, sites=sites)
    if recount:
        matrix = to_probabilities(_weigh_letters(motif, sequences, sequences.groups))
        independent_sites = len(np.unique(sequences.groups[sites["sequence"]]))
        motif = replace(motif, matrix=matrix, consensus=spell_consensus(matrix, motif.alphabet, independent_sites))
    return reset_rule(motif, sequences, context)


def _weigh_letters(motif: Motif, sequences: SequenceSet, groups: NDArray[np.int32]) -> CountMatrix:
    holders = motif.sites["sequence"]
    weights = 1 / np.bincount(groups[np.unique(holders)])[groups[holders]]
    if sequences.shape.longest <= _LONGEST_READ:
        weights[:] = 1
    return count_letters(site_codes(sequences, motif.sites, motif.width), motif.alphabet.size, weights)
