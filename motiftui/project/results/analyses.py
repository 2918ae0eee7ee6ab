"""Finding what an analysis's options name, and running it where no worker can."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from motiftui.analyses.inputs import Output, SetContents
from motiftui.analyses.references import MotifReference, References, RunReference, SetReference, Sources, open_inputs
from motiftui.analyses.registry import options_of, part_of
from motiftui.analyses.running import pack_result, run_analysis
from motiftui.analyses.spec import AnalysisSpec
from motiftui.formats.motifs.libraries import is_library
from motiftui.formats.motifs.references import load_motifs
from motiftui.formats.text import names_file
from motiftui.model.errors import ParameterError
from motiftui.project.project import Project
from motiftui.project.results.kept import AnalysisRequest, KeptResult
from motiftui.project.results.references import find_run_model, resolve_run_motifs, split_references
from motiftui.project.results.runs import MOST_INPUT_MOTIFS
from motiftui.project.sets.importing import locate, options_for_file
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.referred import find_referred_set, load_referred_set
from motiftui.runtime.context import Context, Reporter
from motiftui.runtime.cores import allowed_cores
from motiftui.workers.directory import Outcome


@dataclass(frozen=True, eq=False)
class InMemory:
    """Inputs that a Python program holds, each under a word that stands for it in the options."""

    motifs: dict[str, MotifReference] = field(default_factory=dict)
    sets: dict[str, SetContents] = field(default_factory=dict)


def request_analysis(
    project: Project,
    kind: str,
    values: Mapping[str, Any],
    like: KeptResult | None = None,
    memory: InMemory | None = None,
) -> AnalysisRequest:
    """The kept inputs of `like` stand in for those that both name in the same words."""
    options = _with_run_library(project, options_of(kind).parse(values), values)
    options = _with_project_genome(project, options)
    earlier = project.results.references(like) if like else References()
    earlier_values = like.options.values() if like else {}
    references, memory = References(), memory or InMemory()
    for source in ("set", "run", "path", "motifs"):
        for name, words in _named_inputs(options, source).items():
            kept, found = _by_source(earlier, source), _by_source(references, source)
            if name in kept and earlier_values[name] == getattr(options, name):
                found[name] = kept[name]
            elif source == "set":
                found[name] = [
                    SetReference(word) if word in memory.sets else _refer_to_set_or_file(project, word, references)
                    for word in words
                ]
            elif source == "run":
                found[name] = _refer_to_run(project, words[0])
            elif source == "path":
                found[name] = str(Path(words[0]).expanduser().absolute())
            else:
                found[name] = _refer_to_motifs(project, words, memory)
                if options.reads_models and (model := find_run_model(project, words)):
                    found[name] = [MotifReference(found[name][0].motifs, model=model)]
    for name, sets in references.sets.items():
        references.sets[name] = [
            replace(each, options=options.plan_reading(name, each.path, references)) if each.path else each
            for each in sets
        ]
    for each in references.all_sets():
        if each.id:
            find_referred_set(project.sets, each)
    return AnalysisRequest(kind, options, references)


def is_pipe(path: str) -> bool:
    """Or any other file that only this process can use, such as /dev/stdin."""
    return path.startswith(("/dev/std", "/dev/fd/", "/proc/")) or Path(path).is_fifo() or Path(path).is_char_device()


def analyse_here(
    project: Project,
    request: AnalysisRequest,
    output: Output | None = None,
    reporter: Reporter | None = None,
    memory: InMemory | None = None,
) -> Any:
    """In this process, and without changing the project."""

    def load_set(reference: SetReference) -> SetContents:
        return (
            memory.sets[reference.name] if memory and not reference.id else load_referred_set(project.sets, reference)
        )

    history = project.motifs.history() if request.options.reads_history else []
    inputs = open_inputs(request.references, Sources(load_set, history), output, request.options.counts_groups)
    return run_analysis(request.kind, request.options, inputs, Context(allowed_cores(), reporter or Reporter()))


def keep_result(
    project: Project, request: AnalysisRequest, name: str | None, result: Any, started: float
) -> KeptResult:
    outcome = Outcome(
        "done",
        headline=part_of(request.kind, "export").headline(result),
        started=started,
        seconds=time.time() - started,
        packed=pack_result(request.kind, result),
    )
    return project.results.keep(request, name, outcome)


def _named_inputs(options: AnalysisSpec, source: str) -> dict[str, tuple[str, ...]]:
    named = {}
    for parameter in options.parameters():
        value = getattr(options, parameter.name)
        if parameter.option.source == source and value and str(value).lower() not in parameter.option.keywords:
            named[parameter.name] = value if parameter.many else (value,)
    return named


def _by_source(references: References, source: str) -> dict[str, Any]:
    by_source: dict[str, dict[str, Any]] = {
        "set": references.sets,
        "run": references.runs,
        "path": references.paths,
        "motifs": references.motifs,
    }
    return by_source[source]


def _with_run_library(project: Project, options: AnalysisSpec, given: Mapping[str, Any]) -> AnalysisSpec:
    if options.library_option is None or options.library_option in given:
        return options
    if options.arguments[0] == "set":
        info = project.sets.find(options.argument_words()[0])
        return options.parse({**given, options.library_option: info.library if info else None})
    first = split_references(project, options.argument_words()[0])[0]
    if (of_run := resolve_run_motifs(project, first)) and of_run[0].run_id:
        return options.parse({**given, options.library_option: project.runs.get(of_run[0].run_id).library})
    return options


def _with_project_genome(project: Project, options: AnalysisSpec) -> AnalysisSpec:
    values = options.values()
    if not options.needs_genome or values["genome"]:
        return options
    if not (genome := project.sets.remembered_genome()):
        raise ParameterError("genome", "needs a value, a FASTA or 2bit file, as no set of the project came with one")
    return options.parse(values | {"genome": genome})


def _refer_to_set(info: SetInfo) -> SetReference:
    return SetReference(info.name, info.id, info.checksum)


def _refer_to_set_or_file(project: Project, word: str, earlier: References) -> SetReference:
    """A control's file is read as the targets were."""
    found = locate(project.sets, word)
    if isinstance(found, SetInfo):
        return _refer_to_set(found)
    targets = next((find_referred_set(project.sets, each) for each in earlier.all_sets() if each.id), None)
    reading = options_for_file(project.sets, targets).values()
    return SetReference(found.name, path=str(found.absolute()), reading=reading)


def _refer_to_run(project: Project, key: str) -> RunReference:
    run = project.runs.get(key)
    run.check_ended()
    info = project.sets.get(run.set_id)
    motifs = [run.label_motif(stored) for stored in project.motifs.of_run(run.id, most=MOST_INPUT_MOTIFS)]
    searched, truth = _refer_to_set(info), project.sets.truth(info)
    return RunReference(run.id, run.algorithm, motifs, searched, truth, project.runs.model(run))


def _refer_to_motifs(project: Project, words: tuple[str, ...], memory: InMemory) -> list[MotifReference]:
    references = []
    for part in (part for word in words for part in split_references(project, word)):
        if part in memory.motifs:
            references.append(memory.motifs[part])
        elif (of_run := resolve_run_motifs(project, part)) is not None:
            references.append(MotifReference(of_run))
        else:
            motifs = load_motifs(part)  # a library too, so that a wrong name is refused at once
            from_library = is_library(part) and not names_file(part)
            references.append(MotifReference(library=part) if from_library else MotifReference(motifs))
    return references
