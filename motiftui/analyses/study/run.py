"""A study, from its inputs to its result."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from motiftui import __version__
from motiftui.analyses.enrich import result as enrich
from motiftui.analyses.enrich.run import EnrichmentTest, choose_targets
from motiftui.analyses.inputs import Inputs
from motiftui.analyses.study.discovery import find_differences, search_set
from motiftui.analyses.study.families import Trial
from motiftui.analyses.study.known import narrow_library, open_library
from motiftui.analyses.study.loading import StudySet, load_sets
from motiftui.analyses.study.one_set import study_set
from motiftui.analyses.study.result import Family, Result, SetStudy
from motiftui.analyses.study.scores import model_scores
from motiftui.analyses.study.sequences import find_nearest_genes
from motiftui.analyses.study.spec import Options
from motiftui.formats.genes.annotation import read_transcripts
from motiftui.formats.motifs.libraries import credit_library
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context, Reporter
from motiftui.runtime.stages import staged

# Each set is tested twice, by discovery and by the known motifs, and together they should err under once in 20 studies.
_CUTOFF = 0.01
_DISCOVERY_ENDS, _TESTS_END = 0.7, 0.95  # shares of the time


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    context.report.progress(0.0, "reading")
    targets, control = load_sets(options, inputs)
    library = open_library(options, inputs, targets[0].sequences.alphabet)
    annotation = inputs.paths.get("annotation")
    locatable = [bool(each.origins) and each.sequences.kind not in ("promoters", "utrs") for each in targets]
    transcripts = read_transcripts(annotation, lambda name: False, False) if annotation and any(locatable) else []
    log10_cutoff, quiet = math.log10(_CUTOFF / len(targets)), replace(context, report=Reporter())
    controls = control.sequences if control else None
    trials = [Trial(each.sequences, controls, options.seed, log10_cutoff, quiet) for each in targets]

    two_conditions = len(targets) == 2
    searches = len(targets) * (1 + two_conditions)
    shares = pairwise(np.linspace(0, _DISCOVERY_ENDS, searches + 1).tolist())

    def begin(stage: str) -> Context:
        return staged(context, stage, *next(shares), plotted=False)

    def discover() -> list[Any]:
        return [
            search_set("discover", target, trial, library, begin(f"discovering motifs in {target.name}"))
            for target, trial in zip(targets, trials, strict=True)
        ]

    def model() -> list[Any]:
        return [model_scores(target, trial, library) for target, trial in zip(targets, trials, strict=True)]

    # Side by side, as much of a model's fit keeps to one core.
    discoveries, models = context.map(lambda search: search(), (discover, model))
    groups = [group for each in (*discoveries, *models) if each for group in each.groups]
    tested = narrow_library(library, groups) if library else None
    known = [LabelledMotif(motif.id or motif.name, motif) for motif in tested.motifs] if tested else []
    differences: list[list[Family]] = [[] for _ in targets]
    if two_conditions:
        differences = [
            find_differences(target, other, trial, tested, begin(f"comparing {target.name} with {other.name}"))
            for target, other, trial in zip(targets, targets[::-1], trials, strict=True)
        ]

    sets: list[SetStudy] = []
    for place, target in enumerate(targets):
        done = _DISCOVERY_ENDS + (_TESTS_END - _DISCOVERY_ENDS) * place / len(targets)
        context.report.progress(done, f"testing the motifs in {target.name}")
        first_number = 1 + sum(len(each.families) for each in sets)
        found = discoveries[place], models[place], differences[place]
        study = study_set(target, *found, known, trials[place], first_number)
        if transcripts and locatable[place]:
            study = replace(study, genes=find_nearest_genes(target.origins or [], study.lengths, transcripts))
        sets.append(study)
    across = None
    if len(targets) > 1:
        context.report.progress(_TESTS_END, "comparing the sets")
        across = _compare_sets(targets, sets, known, None if two_conditions else controls, options.seed, quiet)
    return Result(
        sets,
        across,
        tested.name if tested else None,
        len(known),
        credit_library(tested.name) if tested else "",
        control.name if control else None,
        annotation.name if annotation and transcripts else None,
        log10_cutoff,
        options.command("study"),
        __version__,
        options.seed,
        _list_notes(sets, bool(annotation), bool(tested)),
    )


def _compare_sets(
    targets: Sequence[StudySet],
    sets: Sequence[SetStudy],
    known: Sequence[LabelledMotif],
    control: SequenceSet | None,
    seed: int,
    context: Context,
) -> enrich.Result:
    """The known motifs, and the discovered ones that have no name."""
    motifs, fitted = list(known), set()
    for place, study in enumerate(sets):
        for family in study.findings:
            if family.discovered and not (known and family.motif.naming):
                fitted.add((place, len(motifs)))
                motifs.append(LabelledMotif(family.motif.id, replace(family.motif, sites=family.motif.sites[:0])))
    chosen = choose_targets({each.name: each.sequences for each in targets}, seed)
    test = EnrichmentTest([each.motif for each in motifs], chosen, control, seed, fitted)
    return test.summarise(motifs, test.run(None, context))


def _list_notes(sets: Sequence[SetStudy], has_annotation: bool, has_library: bool) -> list[str]:
    notes = []
    if not has_library:
        notes.append("No known motifs were tested or used as names, as only DNA has a default library: see --library.")
    for study in sets:
        if study.genes and not any(study.genes.names):
            notes.append(f"The annotation has none of the chromosomes of {study.name}. Is it of the same assembly?")
        elif has_annotation and not study.genes and study.kind not in ("promoters", "utrs"):
            notes.append(f"{study.name} has no genome coordinates, so its nearest genes are not known.")
    return notes
