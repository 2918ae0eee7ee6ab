"""Running a search for a study, and naming what it finds."""

from dataclasses import dataclass, replace
from typing import Any

from motiftui.algorithms.common.notes import Verdict
from motiftui.algorithms.registry import spec_of
from motiftui.algorithms.search import run_method
from motiftui.analyses.identify.naming import name_motifs
from motiftui.analyses.study.families import Trial, describe_discovered
from motiftui.analyses.study.known import guess_genome_group, list_naming_groups
from motiftui.analyses.study.loading import StudySet
from motiftui.analyses.study.result import Family
from motiftui.analyses.study.verdicts import judge_difference
from motiftui.formats.motifs.libraries import Library
from motiftui.model.motif import Motif
from motiftui.model.names.matches import Match
from motiftui.runtime.context import Context, Reporter


@dataclass(frozen=True, eq=False)
class Discovery:
    motifs: list[Motif]
    groups: list[str]  # the taxonomic groups that the genome, or else the motifs' names, point to
    search: str
    notes: list[str]
    details: dict[str, Any]


def search_set(
    algorithm: str, target: StudySet, trial: Trial, library: Library | None, stage: Context, **values: str
) -> Discovery:
    """The search's verdict is left out of its notes, as the study gives its own."""
    spec, sequences = spec_of(algorithm), target.sequences
    parameters = spec.parse({"seed": trial.seed, **values}).prepared(sequences.shape)
    context = replace(stage, sets={"control": trial.control} if trial.control else {})
    result = run_method(algorithm, sequences, parameters, context)
    motifs, group = result.motifs, guess_genome_group(target)
    matches: list[list[Match]] = []
    if library:
        motifs, matches = name_motifs(motifs, library, group, replace(stage, report=Reporter()))
    return Discovery(
        motifs,
        [group] if group else list_naming_groups(motifs, matches),
        spec.describe_search(result.details, parameters.values()),
        [note for note in result.notes if not isinstance(note, Verdict)],
        result.details,
    )


def find_differences(
    target: StudySet, other: StudySet, trial: Trial, library: Library | None, stage: Context
) -> list[Family]:
    """The motifs that tell a condition from the other."""
    trial = replace(trial, control=other.sequences)
    discovery = search_set("discover", target, trial, library, stage)
    judged = [
        judge_difference(trial.count_sites(describe_discovered(each)), other.name, trial.log10_cutoff)
        for each in discovery.motifs
    ]
    return [family for family in judged if family.is_finding]
