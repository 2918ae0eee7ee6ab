"""What a project knows about a set, without its sequences."""

from dataclasses import dataclass

from motiftui.model.alphabet import Alphabet, parse_alphabet
from motiftui.model.errors import InputError
from motiftui.model.sequences import SetKind
from motiftui.model.sets.history import Step, find_last_value
from motiftui.project.layouts import answer_from_json, step_from_json, summary_from_json
from motiftui.project.rows import from_row
from motiftui.project.sets.answer import PlantedAnswer
from motiftui.project.sets.summary import Summary
from motiftui.project.store import Row


@dataclass(frozen=True)
class SetInfo:
    id: int
    name: str
    created: float
    source: str  # the file that it was read from, or how it was made
    checksum: str
    summary: Summary
    answer: PlantedAnswer | None  # what was planted, where the true sites are known
    kind: SetKind = "sequences"
    library: str | None = None  # that names its motifs; None leaves the choice open
    history: tuple[Step, ...] = ()

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def genome(self) -> str | None:
        """The path of the genome that it was cut from."""
        return find_last_value(self.history, "genome")

    @property
    def files(self) -> list[str]:
        """All that it was made from."""
        options = ("file", "genome", "annotation")
        return [self.source, *(step.values[each] for step in self.history for each in options if each in step.values)]

    @property
    def alphabet(self) -> Alphabet:
        return parse_alphabet(self.summary.letters)


def info_from_row(row: Row) -> SetInfo:
    try:
        return from_row(
            SetInfo,
            row,
            summary=summary_from_json(row["summary"]),
            answer=answer_from_json(row["answer"]) if row["answer"] else None,
            history=tuple(map(step_from_json, row["history"])),
        )
    except (KeyError, TypeError):
        raise InputError(f"The set {row['name']} is damaged. Restore the project from a copy.") from None
