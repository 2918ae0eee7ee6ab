"""What each family probably is, and why."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motiftui.analyses.central.result import Centrality
from motiftui.analyses.study.result import VERDICTS, Family, Pair, Verdict
from motiftui.reports.findings import name_briefly
from motiftui.stats.artefacts import COMPOSITION, LONG_REPEAT, REPEAT, SHARED_DOMAIN, shape_flag
from motiftui.stats.comparison.similarity import align, site_overlap
from motiftui.units import format_probability

_LEAST_CENTRAL_FOLD = 1.2  # with thousands of sites, a far smaller excess is significant
_LOG10_DIRECT = -6.0  # the largest central E-value of a motif that is called directly bound
_LEAST_DIRECT_SHARE = 0.05  # of the sequences, that have a central site beyond those expected
_LEAST_FOLD, _LEAST_KNOWN_FOLD_OVER_SHUFFLES = 1.1, 1.5
_VARIANT_SIMILARITY = 0.7
_NOTABLE_OVERLAP = 0.2

_ARTEFACTS = {
    REPEAT: "It is a simple repeat. These are common in genomes, and often differ between sets",
    COMPOSITION: "It reflects which letters the sequences are rich in, more than their order",
    LONG_REPEAT: "It is part of a long repeat, such as a transposon, that several sequences carry",
    SHARED_DOMAIN: "It is part of a domain that related proteins share",
}


def judge_families(families: Sequence[Family], count: int, real_control: bool, log10_cutoff: float) -> list[Family]:
    """The lead first, then the other findings, the artefacts and what is not significant.

    `count` is the number of independent sequences.
    """
    doubts = [_doubt(family, real_control, log10_cutoff) for family in families]
    sound = [family for family, doubt in zip(families, doubts, strict=True) if not doubt]
    central = [
        (family.centrality.log10_pvalue, place)
        for place, family in enumerate(sound)
        if family.centrality
        and is_central(family, min(log10_cutoff, _LOG10_DIRECT))
        and family.centrality.inside - family.centrality.expected >= _LEAST_DIRECT_SHARE * count
    ]
    lead = sound[min(central)[1]] if central else None
    judged = []
    for family, doubt in zip(families, doubts, strict=True):
        verdict, reason = doubt or _judge_finding(family, lead, log10_cutoff)
        judged.append(replace(family, verdict=verdict, reason=reason))
    if lead:
        judged = [_judge_composite(family, lead, judged) for family in judged]
    order = {verdict: place for place, verdict in enumerate(VERDICTS)}
    return sorted(
        judged, key=lambda family: (order[family.verdict], bool(lead) and not is_central(family, log10_cutoff))
    )


def judge_difference(family: Family, other: str, log10_cutoff: float) -> Family:
    """Of a motif that was discovered with the other condition as the control."""
    reason = f"It was found by searching against {other}, which is the control in its figures."
    verdict, reason = _doubt(family, True, log10_cutoff) or ("differential", reason)
    return replace(family, verdict=verdict, reason=reason)


def judge_partner(family: Family, lead: Family, pair: Pair) -> Family:
    """Of a known motif that is enriched only beside the lead."""
    reason = f"Most of its enrichment is at a fixed distance from the lead, with a gap of {pair.spacing.gaps[0].gap}."
    return replace(family, verdict="cofactor" if lead.verdict == "direct" else "enriched", reason=reason)


def is_central(family: Family, log10_cutoff: float) -> bool:
    test = family.centrality
    return test is not None and test.log10_evalue < log10_cutoff and test.enrichment >= _LEAST_CENTRAL_FOLD


def _flag(family: Family) -> str | None:
    motif = family.motif
    return motif.score.flag if motif.score else shape_flag(motif.matrix)


def _doubt(family: Family, real_control: bool, log10_cutoff: float) -> tuple[Verdict, str] | None:
    flag = _flag(family)
    if flag in (LONG_REPEAT, SHARED_DOMAIN):
        return "artefact", f"{_ARTEFACTS[flag]}."
    if family.log10_evalue is None:
        return "not significant", "Too few sequences are unrelated for a test."
    if family.log10_evalue >= log10_cutoff:
        return "not significant", f"Its E-value is above {format_probability(log10_cutoff)}, so it may well be chance."
    if flag == REPEAT and is_central(family, log10_cutoff):
        return None
    if flag == REPEAT and real_control and not family.motif.uses_both_strands(family.motif.alphabet):
        return None  # many proteins bind runs in RNA, and many protein motifs are runs
    if flag:
        position = ", and its sites are not central" if family.centrality and flag == REPEAT else ""
        return "artefact", f"{_ARTEFACTS.get(flag, f'It is flagged as {flag}')}{position}."
    least_fold = _LEAST_FOLD if family.discovered or real_control else _LEAST_KNOWN_FOLD_OVER_SHUFFLES
    fold = family.motif.score.enrichment if family.motif.score else family.fold  # held out, where it was fitted
    if fold < least_fold and not is_central(family, log10_cutoff):
        control = "the control" if real_control else "shuffles, as many words are"
        return "weak", f"It is only {fold:.2f} times as common as in {control}."
    return None


def _judge_finding(family: Family, lead: Family | None, log10_cutoff: float) -> tuple[Verdict, str]:
    test, central = family.centrality, is_central(family, log10_cutoff)
    caution = " It is a simple repeat, so treat it with care." if _flag(family) == REPEAT else ""
    if test is None:
        return "enriched", f"It is commoner than in the control.{caution}"
    degree = "only slightly" if test.log10_evalue < log10_cutoff else "not significantly"
    if family is lead:
        return "direct", f"It is the most central motif: {_describe_centre(test)}.{caution}"
    if lead is None and central:
        return "enriched", f"It is central, but too weakly to be called directly bound: {_describe_centre(test)}."
    if lead is None:
        return "enriched", f"It is {degree} central, so nothing shows direct binding.{caution}"
    overlap = site_overlap(family.motif, lead.motif)
    if 2 * overlap.shared_a > overlap.sites_a:
        return "variant", f"Most of its sites, {overlap.shared_a / overlap.sites_a:.0%}, overlap the lead's.{caution}"
    if overlap.shared_a > _NOTABLE_OVERLAP * overlap.sites_a:
        caution += f" Of its sites, {overlap.shared_a / overlap.sites_a:.0%} overlap the lead's."
    if kinship := _describe_kinship(family, lead):
        return "variant", f"{kinship}.{caution}"
    if not central:
        return "cofactor", f"It is enriched, but is {degree} central.{caution}"
    holders = np.unique(family.motif.sites["sequence"])
    alone = np.isin(holders, lead.motif.sites["sequence"], invert=True).mean() if len(holders) else 0.0
    return "cofactor", (
        f"It is central, but less significantly than the lead: {_describe_centre(test)}. "
        f"{alone:.0%} of the sequences that have it lack the lead.{caution}"
    )


def _judge_composite(family: Family, lead: Family, judged: Sequence[Family]) -> Family:
    """A variant of the lead that also spans a cofactor is the two side by side."""
    if family.verdict != "variant" or not _spans(family, lead):
        return family
    for other in judged:
        if other.verdict == "cofactor" and _spans(family, other):
            parts = f"{name_briefly(lead.motif)} and {name_briefly(other.motif)}"
            return replace(family, verdict="composite", reason=f"Most of its sites hold both {parts}.")
    return family


def _spans(whole: Family, part: Family) -> bool:
    overlap = site_overlap(whole.motif, part.motif)
    return whole.motif.width > part.motif.width and 2 * overlap.shared_a > overlap.sites_a


def _describe_kinship(family: Family, lead: Family) -> str | None:
    ours, theirs = family.motif, lead.motif
    if ours.naming and theirs.naming:
        if ours.naming.factors[0] in theirs.naming.factors:
            return f"Like the lead, it matches {ours.naming.factors[0]}"
        if ours.naming.family and ours.naming.family in theirs.naming.family.split("::"):
            return f"Like the lead, it matches the {ours.naming.family} family"
    both = theirs.uses_both_strands(theirs.alphabet)
    if align(theirs.matrix, ours.matrix, both).similarity >= _VARIANT_SIMILARITY:
        return "It resembles the lead motif, contains it, or is a part of it"
    return None


def _describe_centre(test: Centrality) -> str:
    return (
        f"{test.inside / test.sites:.0%} of its best sites lie in the central {test.window:,} positions, "
        f"where {test.expected / test.sites:.0%} are expected"
    )
