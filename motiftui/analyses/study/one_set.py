"""The study of one set: what its discovered motifs and the known ones do there."""

from collections.abc import Sequence
from dataclasses import replace

from motiftui.analyses.central.run import CentralityTest
from motiftui.analyses.enrich.run import EnrichmentTest, choose_targets
from motiftui.analyses.study.discovery import Discovery
from motiftui.analyses.study.families import Trial, merge_families, name_after_enriched, shares_sites
from motiftui.analyses.study.loading import StudySet
from motiftui.analyses.study.pairs import find_partners, split_composite
from motiftui.analyses.study.result import Family, KnownMotif, Pair, SetStudy
from motiftui.analyses.study.scores import add_effects, read_account
from motiftui.analyses.study.sequences import count_by_rank
from motiftui.analyses.study.verdicts import judge_families, judge_partner
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context


def study_set(
    target: StudySet,
    discovery: Discovery,
    model: Discovery | None,
    differential: Sequence[Family],
    library: Sequence[LabelledMotif],
    trial: Trial,
    first_number: int,
) -> SetStudy:
    sequences, context = target.sequences, trial.context
    [independent] = choose_targets({target.name: sequences}, trial.seed)
    test = EnrichmentTest([each.motif for each in library], [independent], trial.control, trial.seed)
    [comparison] = test.comparisons
    rows = [row for row in test.run(None, context) if row.significant]
    families, dependents = merge_families(discovery.motifs, library, rows, trial)

    # Nothing is expected at the centre of a promoter, a UTR or a protein.
    position_tested = sequences.alphabet.nucleic and sequences.kind in ("peaks", "sequences")
    if position_tested:
        tested = _add_centrality([*families, *dependents], independent.sequences, context)
        families, dependents = tested[: len(families)], tested[len(families) :]
    families = judge_families(
        families, len(independent.sequences), comparison.control != "shuffles", trial.log10_cutoff
    )
    findings = [family for family in families if family.is_finding]
    known = [library[row.index] for row in rows]
    enriched = [each.motif for each in known]
    differential = [replace(each, motif=name_after_enriched(each.motif, enriched)) for each in differential]
    others = [*differential, *families[len(findings) :]]
    pairs: list[Pair] = []
    if findings and sequences.alphabet.nucleic:
        findings, pairs = _add_partners(findings, dependents, independent.sequences, trial, first_number)
        if composite := split_composite(findings[0].motif, known, len(library), independent.sequences, trial):
            pairs.insert(0, composite)
    if model:
        findings = add_effects(findings, model, trial)
    families = [
        replace(family, by_rank=count_by_rank(family.motif.sites, sequences))
        for family in _number_families([*findings, *others], first_number)
    ]
    searches = [discovery, model] if model else [discovery]
    return SetStudy(
        target.name,
        sequences.kind,
        [step.text for step in target.history],
        " ".join(each.search for each in searches),
        comparison,
        families,
        [KnownMotif(each.label, each.motif.consensus, row, each) for each, row in zip(known, rows, strict=True)],
        pairs,
        list(sequences.names),
        sequences.lengths,
        target.origins,
        sequences.scores,
        notes=[*target.notes, *(note for each in searches for note in each.notes)],
        account=read_account(model),
        position_tested=position_tested,
    )


def _add_centrality(families: list[Family], independent: SequenceSet, context: Context) -> list[Family]:
    rows = CentralityTest([each.motif for each in families], independent).run(None, context)
    return [replace(families[row.index], centrality=row) for row in sorted(rows, key=lambda row: row.index)]


def _add_partners(
    findings: list[Family], dependents: list[Family], independent: SequenceSet, trial: Trial, first_number: int
) -> tuple[list[Family], list[Pair]]:
    """A dependent that keeps a fixed distance from the lead becomes a finding."""
    others = [family for family in findings[1:] if not family.repeats_lead]
    dependents = [family for family in dependents if not shares_sites(family.motif, others)]
    candidates = _number_families([*findings, *dependents], first_number)
    findings, dependents = candidates[: len(findings)], candidates[len(findings) :]
    unjudged, pairs = {str(each.number): each for each in dependents}, []
    for pair in find_partners(findings[0], findings, dependents, independent, trial):
        if family := unjudged.get(pair.second.label):
            pair = replace(pair, second=replace(pair.second, label=str(first_number + len(findings))))
            findings.append(judge_partner(family, findings[0], pair))
        pairs.append(pair)
    return findings, pairs


def _number_families(families: Sequence[Family], first: int) -> list[Family]:
    return [
        replace(family, number=number, motif=replace(family.motif, id=f"motif_{number}", name=family.name))
        for number, family in enumerate(families, first)
    ]
