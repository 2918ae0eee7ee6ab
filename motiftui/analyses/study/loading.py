"""A study's sets, and its control."""

from collections.abc import Sequence
from dataclasses import dataclass

from motiftui.analyses.inputs import Inputs, InputSet, name_sets
from motiftui.analyses.study.spec import Options
from motiftui.datasets.groups.find import with_groups
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.history import Step
from motiftui.model.sets.records import Origin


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
    targets, control = _load_sets(given), next(iter(_load_sets(inputs.sets.get("control", []))), None)
    first = targets[0].sequences.alphabet
    for loaded in filter(None, [*targets, control]):
        if not loaded.sequences.alphabet.suits(first):
            raise InputError(
                f"{loaded.name} is {loaded.sequences.alphabet.name}, but {targets[0].name} is {first.name}."
            )
        if len(loaded.sequences) < 2:
            raise InputError(f"{loaded.name} has one sequence, and a study needs several. Try run or scan.")
    return targets, control


def _load_sets(given: Sequence[InputSet]) -> list[StudySet]:
    return [
        StudySet(name, with_groups(each.sequences), each.origins, each.contents.history, each.contents.notes)
        for name, each in name_sets(given).items()
    ]
