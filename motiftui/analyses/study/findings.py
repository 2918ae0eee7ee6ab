"""A study's findings, in a few sentences."""

from motiftui.analyses.study.result import Family, Pair, Result, SetStudy
from motiftui.reports.findings import describe_shares, describe_skill, list_motifs, list_names, name_briefly
from motiftui.units import format_count, format_probability

_MOST_NAMED = 3
_OWN_CONTROLS = {
    "peaks": "windows of the genome of similar length and GC content",
    "promoters": "the other genes' promoters",
    "utrs": "the other genes' UTRs",
}


def describe_findings(result: Result) -> list[str]:
    if len(result.sets) == 1:
        return describe_set(result.sets[0])
    return [_describe_leads(result), *_describe_differences(result)]


def describe_set(study: SetStudy) -> list[str]:
    findings = study.enriched
    artefacts = sum(family.verdict == "artefact" for family in study.families)
    sentences = [_describe_lead(study, findings[0]) if findings else "No motif is significantly enriched."]
    sentences += [describe_pair(pair) for pair in study.pairs if pair.within_lead]
    for verdict, one, several in (
        ("cofactor", "is a possible cofactor", "are possible cofactors"),
        ("enriched", "is also enriched", "are also enriched"),
    ):
        if chosen := [family for family in findings[1:] if family.verdict == verdict]:
            sentences.append(f"{list_motifs([each.motif for each in chosen])} {one if len(chosen) == 1 else several}.")
    sentences += [describe_pair(pair) for pair in study.pairs if not pair.within_lead][:1]
    if study.account:
        sentences.append(describe_skill(study.account))
        for verb, sign in (("Raising", 1), ("Lowering", -1)):
            if motifs := [family.motif for family in study.findings if sign * (family.effect or 0) > 0]:
                sentences.append(f"{verb} the score: {list_motifs(motifs)}.")
    if artefacts:
        sentences.append(
            "One motif is a likely artefact." if artefacts == 1 else f"{artefacts} motifs are likely artefacts."
        )
    return sentences


def describe_size(result: Result, study: SetStudy) -> str:
    size = f"{format_count(len(study.names), study.noun)} of mean length {study.lengths.mean():,.0f}"
    return f"{size}, compared with {name_control(result, study)}."


def name_control(result: Result, study: SetStudy) -> str:
    if study.comparison.control == "shuffles":
        return "their shuffles"
    return result.control or _OWN_CONTROLS.get(study.kind, "their own control")


def describe_source(study: SetStudy, family: Family) -> str:
    names = {each.label: each.enrichment.name for each in study.known}
    members = [f"{names[label]} ({label})" for label in family.members]
    if not family.discovered:
        others = (
            f" {len(members) - 1} more of the enriched known motifs {'is' if len(members) == 2 else 'are'} like it."
        )
        return f"This is the known motif {members[0]}; discovery did not find it.{others if members[1:] else ''}"
    like = f"; enriched known motifs like it: {list_names(members)}" if members else ""
    return f"Discovered as {family.motif.consensus}{like}."


def describe_pair(pair: Pair) -> str:
    gap, first, second = pair.spacing.gaps[0], name_briefly(pair.first.motif), name_briefly(pair.second.motif)
    if pair.within_lead:
        return f"It is a composite: sites of {first} and {second} at a fixed spacing, with a gap of {gap.gap}."
    if pair.spacing.same_motif:
        return f"Sites of {first} come in pairs with a gap of {gap.gap} more often than by chance."
    return f"{second} prefers a gap of {gap.gap} from {first}."


def describe_arrangement(pair: Pair) -> str:
    spacing, gap = pair.spacing, pair.spacing.gaps[0]
    side = "on either side" if spacing.has_one_side(gap.strand) else gap.side
    strand = "either strand" if any(spacing.palindromes) else f"the {gap.strand} strand"
    return (
        f"A gap of {gap.gap}, {side}, on {strand}, is seen in {format_count(gap.count, 'pair')}; "
        f"{gap.expected:.1f} are expected (E = {format_probability(pair.log10_evalue)})."
    )


def _describe_lead(study: SetStudy, lead: Family) -> str:
    shares = describe_shares(lead.target_share, lead.control_share, study.noun)
    motif = f"The lead motif, {lead.motif.consensus},"
    if lead.motif.naming:
        motif = f"The lead motif {'matches' if lead.discovered else 'is that of'} {name_briefly(lead.motif)}. It"
    if lead.verdict == "direct":
        return f"{motif} is in {shares}, and it is central, so it is likely bound directly."
    position = " No motif is central enough to be called directly bound." if study.position_tested else ""
    return f"{motif} is in {shares}.{position}"


def _describe_leads(result: Result) -> str:
    leads = [f"{name_briefly(study.enriched[0].motif)} in {study.name}" for study in result.sets if study.enriched]
    if not leads:
        return "No set has a significantly enriched motif."
    if len(result.sets) <= _MOST_NAMED:
        return f"The lead motif{' is' if len(leads) == 1 else 's are'} {list_names(leads)}."
    direct = sum(family.verdict == "direct" for _, family in result.families)
    return (
        f"A motif is enriched in {_count_sets(len(leads), result)}, and is likely bound directly in {direct or 'none'}."
    )


def _count_sets(count: int, result: Result) -> str:
    return f"all {count} sets" if count == len(result.sets) else f"{count or 'none'} of the {len(result.sets)} sets"


def _describe_differences(result: Result) -> list[str]:
    across = result.across
    assert across is not None
    rows = [row for row in across.lead_families() if row.log10_evalue < result.log10_cutoff]
    if len(result.sets) > 2:
        control = "the other sets" if across.comparisons[0].control == "others" else "the control"
        count = len({row.set for row in rows})
        return [f"Compared with {control}, a family is enriched in {_count_sets(count, result)}."]
    sentences = []
    for place, (study, other) in enumerate(zip(result.sets, result.sets[::-1], strict=True)):
        names = [name_briefly(family.motif) for family in study.families if family.verdict == "differential"]
        names = names or [row.name for row in rows if row.set == place]
        if names:
            sentences.append(f"Commoner in {study.name} than in {other.name}: {list_names(names)}.")
    return sentences or ["No motif tells the two sets apart."]
