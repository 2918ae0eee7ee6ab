"""A study's sets, from the project or from files of sequences, peaks or genes."""

from dataclasses import dataclass, replace
from pathlib import Path

from motiftui.analyses.inputs import Inputs, InputSet, SetContents, name_sets
from motiftui.analyses.references import list_contents
from motiftui.analyses.study.spec import FLANK, RNA_FLANK, Options
from motiftui.datasets.groups.find import with_groups
from motiftui.datasets.reading import ReadOptions, is_gene_list, read_set
from motiftui.formats.intervals.peaks import is_peak_file
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.history import Step, find_last_value
from motiftui.model.records import Origin
from motiftui.model.sequences import SequenceSet


@dataclass(frozen=True, eq=False)
class StudySet:
    name: str
    sequences: SequenceSet  # with their groups
    origins: list[Origin] | None
    history: tuple[Step, ...]
    notes: tuple[str, ...]


def load_sets(options: Options, inputs: Inputs) -> tuple[list[StudySet], StudySet | None]:
    """The targets, and the control if there is one."""
    given = inputs.sets["set"]
    if not any(each.path for each in given):
        for name in ("flank", "whole_peaks", "top", "scores", "alphabet"):
            if getattr(options, name):
                raise ParameterError(name, "applies to files, not to sets that are already in the project")
    targets = [_load_set(name, each, options, inputs) for name, each in name_sets(given).items()]
    control = None
    if "control" in inputs.sets:
        [(name, each)] = name_sets(inputs.sets["control"]).items()
        control = _load_set(name, each, options, inputs, like=targets[0])
    first = targets[0].sequences.alphabet
    for loaded in filter(None, [*targets, control]):
        if not loaded.sequences.alphabet.suits(first):
            raise InputError(
                f"{loaded.name} is {loaded.sequences.alphabet.name}, but {targets[0].name} is {first.name}."
            )
        if len(loaded.sequences) < 2:
            raise InputError(f"{loaded.name} has one sequence, and a study needs several. Try run or scan.")
    return targets, control


def _load_set(name: str, given: InputSet, options: Options, inputs: Inputs, like: StudySet | None = None) -> StudySet:
    """A control is read `like` its targets."""
    contents = _read_file(given.path, given, options, inputs, like) if given.path else given.contents
    return StudySet(name, with_groups(contents.sequences), contents.origins, contents.history, contents.notes)


def _read_file(path: Path, given: InputSet, options: Options, inputs: Inputs, like: StudySet | None) -> SetContents:
    genome = str(inputs.paths["genome"]) if "genome" in inputs.paths else None
    fallback = ReadOptions.parse(given.reading)
    fallback = replace(fallback, genome=genome or fallback.genome)
    if like:
        reading = ReadOptions(alphabet=options.alphabet)
        fallback = replace(fallback, flank=find_last_value(like.history, "flank"))
    else:
        reading = ReadOptions(
            alphabet=options.alphabet, genome=genome, flank=options.flank, top=options.top, scores=options.scores
        )
        usual = RNA_FLANK if options.alphabet == "rna" else FLANK
        fallback = replace(fallback, flank=None if options.whole_peaks else usual)
    if is_peak_file(path):
        if not fallback.genome:
            raise ParameterError("genome", f"is needed, as {path.name} holds peaks")
    elif "annotation" in inputs.paths and is_gene_list(path):
        reading = replace(reading, annotation=str(inputs.paths["annotation"]))
    return list_contents(read_set(path, reading, fallback))
