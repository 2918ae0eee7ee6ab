"""How an analysis declares its options. Forms import specs, so specs import nothing heavy."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from motiftui.model.errors import InputError, ParameterError
from motiftui.parameters import Form, Option, spell_command

if TYPE_CHECKING:
    from motiftui.analyses.references import References

MOTIFS_HELP = (
    "A run, one motif such as 3.1, a study such as a2 or a2.1, a motif file, a library such as jaspar, or a part of "
    "one such as jaspar:plants or jaspar:CTCF. Commas join several."
)

MotifSource = Annotated[str, Option(MOTIFS_HELP, source="motifs")]
Target = Annotated[str, Option("The sequences: a set or a file.", source="set")]
Seed = Annotated[int, Option("The random seed. The same seed gives the same result.", 0, 2**32 - 1)]


@dataclass(frozen=True)
class Subject:
    """What the user was looking at in the app, which a form starts from."""

    set: str | None = None
    motifs: str | None = None  # a run, or one motif of it
    run_id: int | None = None
    motif_count: int = 0  # of that run
    library: str | None = None  # the set's

    @property
    def known_motifs(self) -> str:
        """All of JASPAR would name a human set's motifs after plant and fly factors."""
        return self.library or "jaspar:vertebrates"


@dataclass(frozen=True, kw_only=True)
class AnalysisSpec(Form):
    """The base of each analysis's `Options`."""

    summary: ClassVar[str]  # one line, for the list of commands and the app's menu
    # The options that the command takes by position. One of them may be optional, or take several words.
    arguments: ClassVar[tuple[str, ...]]
    # Formats that `run` writes itself, as it goes, when `Inputs.output` is given. Others are made from the result.
    streamed: ClassVar[tuple[str, ...]] = ()
    library_option: ClassVar[str | None] = None  # the option whose default is its run's or its set's library
    needs_genome: ClassVar[bool] = False  # whether it cannot do without `genome`, so the project's last is its default
    reads_models: ClassVar[bool] = False  # whether motifs that are one whole run come with its model, if it has one
    starts_project: ClassVar[bool] = False  # whether, like a run, it makes a project to be kept in
    counts_groups: ClassVar[bool] = False  # whether its tests count related sequences once
    reads_history: ClassVar[bool] = False  # whether it needs `Inputs.history`

    def __post_init__(self) -> None:
        for parameter in self.parameters():
            if parameter.name in self.arguments and not (parameter.optional or getattr(self, parameter.name)):
                raise ParameterError(parameter.name, "needs a value")
        self.check()

    def check(self) -> None:
        """Raise ParameterError for values that conflict with one another."""

    @classmethod
    def assign_arguments(cls, given: Sequence[Any], named: Container[str] = ()) -> dict[str, Any]:
        """To the options that are not `named` already. One that is optional, or takes several, gets what is left."""
        known = {each.name: each for each in cls.parameters()}
        wanted = [known[name] for name in cls.arguments if name not in named]
        if len(given) < len(wanted):
            wanted = [each for each in wanted if not each.optional]
        spare, left = len(given) - len(wanted), list(given)
        if spare < 0 or (spare and not any(each.many for each in wanted)):
            raise InputError(f"The arguments are {' and '.join(cls.arguments)}, but {len(given)} were given.")
        return {
            each.name: tuple(left.pop(0) for _ in range(spare + 1)) if each.many else left.pop(0) for each in wanted
        }

    def argument_words(self) -> list[str]:
        values = [getattr(self, name) for name in self.arguments]
        return [word for value in values if value for word in (value if isinstance(value, tuple) else [value])]

    def plan_reading(self, option: str, file: str, references: "References") -> dict[str, Any]:
        """The `ReadOptions` for a file that the option names."""
        return {}

    def command(self, kind: str) -> str:
        """The command line that repeats it."""
        return spell_command([kind], self.argument_words(), self.flags(but=self.arguments))

    @classmethod
    def suggest(cls, subject: Subject) -> dict[str, Any] | None:
        """The values that its form starts with; None where it does not apply."""
        by_source = {"motifs": subject.motifs, "set": subject.set, "run": subject.run_id}
        sources = {each.name: each.option.source or "" for each in cls.parameters() if each.name in cls.arguments}
        if "run" in sources.values() and subject.run_id is None:
            return None
        return {name: by_source.get(source) for name, source in sources.items()}


def asks_both_strands(strands: str | None) -> bool | None:
    """The option as the engine takes it."""
    return None if strands is None else strands == "both"
