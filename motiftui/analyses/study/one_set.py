"""The study of one set: discovery, and then what its motifs and the known ones do there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from motiftui.algorithms.registry import spec_of
from motiftui.algorithms.search import run_method
from motiftui.analyses.central.run import CentralityTest
from motiftui.analyses.enrich.run import EnrichmentTest, choose_targets
from motiftui.analyses.identify.naming import name_motifs
from motiftui.analyses.study.families import Trial, describe_discovered, merge_families, shares_sites
from motiftui.analyses.study.known import guess_genome_group, list_naming_groups
from motiftui.analyses.study.loading import StudySet
from motiftui.analyses.study.pairs import find_partners, split_composite
from motiftui.analyses.study.result import Family, KnownMotif, Pair, SetStudy
from motiftui.analyses.study.sequences import count_by_rank
from motiftui.analyses.study.verdicts import judge_difference, judge_families, judge_partner
from motiftui.formats.motifs.libraries import Library
from motiftui.model.labelled import LabelledMotif
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context, Reporter
from motiftui.scanning.scan import find_sites

_RESTATED = ("No motif is significant", "Everything significant")  # notes of the search that the verdicts replace


@dataclass(frozen=True, eq=False)
class Discovery:
    motifs: list[Motif]
    groups: list[str]  # the taxonomic groups that the genome, or else the motifs' names, point to
    search: str
    notes: list[str]


def discover_motifs(target: StudySet, trial: Trial, library: Library | None, stage: Context) -> Discovery:
    spec, sequences = spec_of("discover"), target.sequences
    parameters = spec.parse({"seed": trial.seed}).prepared(sequences.shape)
    context = replace(stage, sets={"control": trial.control} if trial.control else {})
    result = run_method("discover", sequences, parameters, context)
    motifs, matches, group = (
        [_match_sites_to_score(motif, trial) for motif in result.motifs],
        [],
        guess_genome_group(target),
    )
    if library:
        motifs, matches = name_motifs(motifs, library, group, replace(stage, report=Reporter()))
    return Discovery(
        motifs,
        [group] if group else list_naming_groups(motifs, matches),
        spec.describe_search(result.details, parameters.values()),
        [note for note in result.notes if not note.startswith(_RESTATED)],
    )


def study_set(
    target: StudySet,
    discovery: Discovery,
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
    others, pairs = [*differential, *families[len(findings) :]], []
    if findings and sequences.alphabet.nucleic:
        findings, pairs = _add_partners(findings, dependents, independent.sequences, trial, first_number)
        known = [library[row.index] for row in rows]
        if composite := split_composite(findings[0].motif, known, len(library), independent.sequences, trial):
            pairs.insert(0, composite)
    families = [
        replace(family, by_rank=count_by_rank(family.motif.sites, sequences))
        for family in _number_families([*findings, *others], first_number)
    ]
    return SetStudy(
        target.name,
        sequences.kind,
        [step.text for step in target.history],
        discovery.search,
        comparison,
        families,
        [KnownMotif(library[row.index].label, library[row.index].motif.consensus, row) for row in rows],
        pairs,
        list(sequences.names),
        sequences.lengths,
        target.origins,
        sequences.scores,
        notes=[*target.notes, *discovery.notes],
        position_tested=position_tested,
    )


def find_differences(
    target: StudySet, other: StudySet, trial: Trial, library: Library | None, stage: Context
) -> list[Family]:
    """The motifs that tell a condition from the other."""
    discovery = discover_motifs(target, replace(trial, control=other.sequences), library, stage)
    judged = [judge_difference(describe_discovered(each), other.name, trial.log10_cutoff) for each in discovery.motifs]
    return [family for family in judged if family.is_finding]


def _match_sites_to_score(motif: Motif, trial: Trial) -> Motif:
    """At the threshold of its score, so that the shares in a table are those of the sites in the files."""
    if not (motif.score and motif.score.held_out and motif.rule and motif.rule.kind == "matrix"):
        return motif
    motif = replace(motif, rule=replace(motif.rule, threshold=motif.score.threshold))
    return replace(motif, sites=find_sites(motif, trial.sequences, trial.context))


def _add_centrality(families: list[Family], independent: SequenceSet, context: Context) -> list[Family]:
    rows = CentralityTest([each.motif for each in families], independent).run(None, context)
    return [replace(families[row.index], centrality=row) for row in sorted(rows, key=lambda row: row.index)]


def _add_partners(
    findings: list[Family], dependents: list[Family], independent: SequenceSet, trial: Trial, first_number: int
) -> tuple[list[Family], list[Pair]]:
    """A dependent that keeps a fixed distance from the lead becomes a finding."""
    others = [family for family in findings[1:] if family.verdict != "variant"]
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
