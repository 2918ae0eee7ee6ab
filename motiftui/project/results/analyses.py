"""Running an analysis on a project's sets and runs, or on files."""

from functools import partial
from pathlib import Path
from typing import Any

from motiftui.analyses.inputs import InputRun, Inputs, InputSet, Output, SetContents
from motiftui.analyses.registry import part_of
from motiftui.analyses.spec import AnalysisSpec
from motiftui.datasets.reading import ReadOptions, read_set
from motiftui.model.labelled import LabelledMotif
from motiftui.project.project import Project
from motiftui.project.results.references import resolve_motifs
from motiftui.project.sets.importing import locate, options_for_file
from motiftui.project.sets.sets import SetInfo
from motiftui.project.sets.summary import checksum
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_cores


def analyse(project: Project, kind: str, options: AnalysisSpec, output: Output | None = None) -> Any:
    inputs = Inputs(history=project.motifs.history() if options.reads_history else [], output=output)
    targets: SetInfo | None = None  # a control's file is read as they were
    for parameter in options.parameters():
        name, source, value = parameter.name, parameter.option.source, getattr(options, parameter.name)
        if not (source and value) or str(value).lower() in parameter.option.keywords:
            continue
        words = value if parameter.many else (value,)
        if source == "motifs":
            inputs.motifs[name] = [each for word in words for each in resolve_motifs(project, word)]
        elif source == "set":
            found = [locate(project.sets, word) for word in words]
            inputs.sets[name] = [_input_set(project, each, targets) for each in found]
            targets = targets or next((each for each in found if isinstance(each, SetInfo)), None)
        elif source == "run":
            inputs.runs[name] = _input_run(project, value)
        else:
            inputs.paths[name] = Path(value).expanduser().absolute()
    return part_of(kind, "run").run(options, inputs, Context(allowed_cores()))


def _input_set(project: Project, found: SetInfo | Path, like: SetInfo | None = None) -> InputSet:
    if isinstance(found, Path):
        return InputSet(found.name, partial(_read_file, found, options_for_file(project.sets, like)), path=found)
    return InputSet(
        found.name,
        lambda: SetContents(project.sets.sequences(found), project.sets.origins(found), found.checksum),
        id=found.id,
    )


def _read_file(path: Path, fallback: ReadOptions) -> SetContents:
    records = read_set(path, ReadOptions(), fallback)
    return SetContents(records.encoded(), records.origins, checksum(records))


def _input_run(project: Project, key: str) -> InputRun:
    run = project.runs.get(key)
    run.check_ended()
    info = project.sets.get(run.set_id)
    motifs = [
        LabelledMotif(stored.label, stored.motif, run.id, run.checksum)
        for stored in project.motifs.of_run(run.id, most=100)
    ]
    return InputRun(run.id, run.algorithm, motifs, _input_set(project, info), project.sets.truth(info))
