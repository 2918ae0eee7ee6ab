"""Fixed spacings: of the lead with the other families, and of two known motifs that together make up the lead."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motiftui.analyses.spacing.run import screen_spacing
from motiftui.analyses.study.families import Trial
from motiftui.analyses.study.result import Family, Pair
from motiftui.model.consensus import spell_consensus
from motiftui.model.matrices import ProbabilityMatrix, column_entropies, reverse_complement
from motiftui.model.motif import Motif
from motiftui.model.names.factors import name_known_motif
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SequenceSet
from motiftui.stats.comparison.similarity import align, similarity_matrix

_NARROWEST_PART = 6
_PART_SIMILARITY = 0.85
_PAIRED_SHARE = 0.5
_CORE_BITS = 0.5


def find_partners(
    lead: Family, families: Sequence[Family], dependents: Sequence[Family], independent: SequenceSet, trial: Trial
) -> list[Pair]:
    """The lead is among the `families`, as a factor may bind in pairs. Motifs are labelled with their numbers.

    The `dependents` are enriched only along with other motifs, so their spacing must account for much of that.
    """
    core = replace(lead, motif=_trim_to_core(lead.motif))
    # A wider variant holds the lead, and so lies beside it only as an echo of the lead's other partners.
    families = [each for each in families if not each.repeats_lead or each.motif.width <= lead.motif.width]
    candidates = [*(core if each is lead else each for each in families), *dependents]
    pairs = []
    for partner in screen_spacing(core.motif, [each.motif for each in candidates], independent, context=trial.context):
        family, spacing = candidates[partner.index], partner.spacing
        if not trial.passes(partner.log10_evalue):
            break
        excess = (family.target_share - family.control_share) * len(independent)
        if partner.index < len(families) or spacing.gaps[0].count - spacing.gaps[0].expected > _PAIRED_SHARE * excess:
            pairs.append(Pair(_label(core), _label(family), spacing, partner.log10_evalue))
    return pairs


def split_composite(
    lead: Motif, known: Sequence[LabelledMotif], tried: int, independent: SequenceSet, trial: Trial
) -> Pair | None:
    """Where the lead's two sides match `known` motifs of two families, both also enriched apart from the lead.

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
    kinds = [_name_kind(each) for each in matches]
    relatives = [each for each in known if _name_kind(each) in kinds]
    if kinds[0] == kinds[1]:
        return None
    apart = trial.retest([each.motif for each in relatives], [lead], len(relatives))
    if {_name_kind(each) for each, passed in zip(relatives, apart, strict=True) if passed} != set(kinds):
        return None
    left, right = (_fit_to_side(match, sides[side], both) for match, side in zip(matches, chosen, strict=True))
    [partner] = screen_spacing(left.motif, [right.motif], independent, context=trial.context)
    log10_evalue = partner.log10_evalue + 2 * math.log10(tried)
    return Pair(left, right, partner.spacing, log10_evalue, within_lead=True) if trial.passes(log10_evalue) else None


def _name_kind(known: LabelledMotif) -> str:
    naming = name_known_motif(known.name, known.motif.family)
    return naming.family or naming.factors[0].upper()


def _trim_to_core(motif: Motif) -> Motif:
    """Faint flanks may be the trace of a partner, whose site they would hide."""
    strong = np.flatnonzero(column_entropies(motif.matrix, motif.background) >= _CORE_BITS)
    if motif.gap or len(strong) == 0 or strong[-1] - strong[0] < _NARROWEST_PART - 1:
        return motif
    matrix = ProbabilityMatrix(motif.matrix[strong[0] : strong[-1] + 1].copy())
    return replace(motif, matrix=matrix, consensus=spell_consensus(matrix, motif.alphabet))


def _fit_to_side(known: LabelledMotif, side: ProbabilityMatrix, both_strands: bool) -> LabelledMotif:
    """Turned as the lead reads, and without the columns that overhang, which could overlap the other's site."""
    place, motif = align(side, known.motif.matrix, both_strands), known.motif
    matrix = motif.matrix if place.strand > 0 else reverse_complement(motif.matrix)
    matrix = ProbabilityMatrix(matrix[max(-place.offset, 0) : len(side) - place.offset].copy())
    naming = name_known_motif(known.name, motif.family)
    return replace(known, motif=replace(motif, matrix=matrix, name=naming.label, naming=naming))


def _label(family: Family) -> LabelledMotif:
    return LabelledMotif(str(family.number), replace(family.motif, name=family.name, sites=family.motif.sites[:0]))
