"""Fixed spacings: of the lead with the other families, and of two known motifs that together make up the lead."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motiftui.analyses.spacing.run import screen_spacing
from motiftui.analyses.study.families import Trial
from motiftui.analyses.study.result import Family, Pair
from motiftui.model.factors import name_known_motif
from motiftui.model.labelled import LabelledMotif
from motiftui.model.matrices import ProbabilityMatrix, reverse_complement
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.stats.similarity import align, similarity_matrix

_NARROWEST_PART = 6
_PART_SIMILARITY = 0.85


def screen_families(lead: Family, families: Sequence[Family], independent: SequenceSet, trial: Trial) -> list[Pair]:
    """The lead is among the `families`, as a factor may bind in pairs."""
    partners = screen_spacing(lead.motif, [each.motif for each in families], independent, context=trial.context)
    return [
        Pair(_label(lead), _label(families[each.index]), each.spacing, each.log10_evalue)
        for each in partners
        if trial.passes(each.log10_evalue)
    ]


def split_composite(
    lead: Motif, known: Sequence[LabelledMotif], tried: int, independent: SequenceSet, trial: Trial
) -> Pair | None:
    """Where the lead's two sides match `known` motifs of two families, and each is also enriched apart from the lead.

    Any long motif can be cut in two, and its halves are at a fixed distance; so both must also occur alone.
    """
    cuts = range(_NARROWEST_PART, lead.width - _NARROWEST_PART + 1)
    if not (cuts and known) or lead.gap:
        return None
    both = lead.uses_both_strands(independent.alphabet)
    sides = [ProbabilityMatrix(side) for cut in cuts for side in (lead.matrix[:cut], lead.matrix[cut:])]
    similarities = similarity_matrix(sides, [each.motif.matrix for each in known], np.full(len(sides), both))
    best = similarities.max(axis=1).reshape(-1, 2).min(axis=1)
    if best.max() < _PART_SIMILARITY:
        return None
    chosen = 2 * int(best.argmax()) + np.arange(2)
    matches = [known[int(similarities[side].argmax())] for side in chosen]
    first, second = (name_known_motif(each.name, each.motif.family) for each in matches)
    if (first.family or first.factors) == (second.family or second.factors):
        return None
    if not all(trial.retest([each.motif for each in matches], [lead], tried)):
        return None
    left, right = (_fit_to_side(match, sides[side], both) for match, side in zip(matches, chosen, strict=True))
    [partner] = screen_spacing(left.motif, [right.motif], independent, context=trial.context)
    log10_evalue = partner.log10_evalue + 2 * math.log10(tried)
    return Pair(left, right, partner.spacing, log10_evalue, within_lead=True) if trial.passes(log10_evalue) else None


def _fit_to_side(known: LabelledMotif, side: ProbabilityMatrix, both_strands: bool) -> LabelledMotif:
    """Turned as the lead reads, and without the columns that overhang, which could overlap the other's site."""
    place, motif = align(side, known.motif.matrix, both_strands), known.motif
    matrix = motif.matrix if place.strand > 0 else reverse_complement(motif.matrix)
    matrix = ProbabilityMatrix(matrix[max(-place.offset, 0) : len(side) - place.offset].copy())
    name = name_known_motif(known.name, motif.family).label
    return replace(known, motif=replace(motif, matrix=matrix, name=name))


def _label(family: Family) -> LabelledMotif:
    return LabelledMotif(str(family.number), replace(family.motif, name=family.name, sites=family.motif.sites[:0]))
