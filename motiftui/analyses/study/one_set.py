"""The study of one set: discovery, and then what its motifs and the known ones do there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from motiftui.algorithms.registry import spec_of
from motiftui.algorithms.search import run_method
from motiftui.analyses.central.run import CentralityTest
from motiftui.analyses.enrich.run import EnrichmentTest, choose_targets
from motiftui.analyses.identify.naming import name_motifs
from motiftui.analyses.study.families import Trial, describe_discovered, merge_families
from motiftui.analyses.study.known import guess_genome_group, list_naming_groups
from motiftui.analyses.study.loading import StudySet
from motiftui.analyses.study.pairs import screen_families, split_composite
from motiftui.analyses.study.result import Family, KnownMotif, SetStudy
from motiftui.analyses.study.sequences import count_by_rank
from motiftui.analyses.study.verdicts import judge_difference, judge_families
from motiftui.formats.motifs.libraries import Library
from motiftui.model.labelled import LabelledMotif
from motiftui.model.motif import Motif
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
    families = merge_families(discovery.motifs, library, rows, trial)

    # Nothing is expected at the centre of a promoter, a UTR or a protein.
    position_tested = sequences.alphabet.nucleic and sequences.kind in ("peaks", "sequences")
    if position_tested and families:
        for row in CentralityTest([each.motif for each in families], independent.sequences).run(None, context):
            families[row.index] = replace(families[row.index], centrality=row)
    real_control = comparison.control != "shuffles"
    families = judge_families(families, len(independent.sequences), real_control, trial.log10_cutoff)
    count = sum(family.is_finding for family in families)
    families[count:count] = differential
    families = [
        _number_family(replace(family, by_rank=count_by_rank(family.motif.sites, sequences)), number)
        for number, family in enumerate(families, first_number)
    ]

    pairs = []
    if count and sequences.alphabet.nucleic:
        lead, known = families[0], [library[row.index] for row in rows]
        composite = split_composite(lead.motif, known, len(library), independent.sequences, trial)
        pairs = [*filter(None, [composite]), *screen_families(lead, families[:count], independent.sequences, trial)]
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


def _number_family(family: Family, number: int) -> Family:
    return replace(family, number=number, motif=replace(family.motif, id=f"motif_{number}", name=family.name))
