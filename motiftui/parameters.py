"""Declared options, from which forms, flags, validation and the reference are all made.

A parameter is a field of a frozen dataclass, `name: Annotated[type, Option(...)] = default`. Its type is int, float,
bool, str or a Literal of strings, with `| None` where it may be left empty, or `tuple[str, ...]` for several words.
"""

import dataclasses
import math
import shlex
import typing
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self

from motiftui.model.errors import ParameterError


@dataclass(frozen=True)
class Option:
    help: str
    minimum: float | None = None
    maximum: float | None = None
    empty: str = ""  # what None stands for, such as "chosen from the data"
    # The value names an input. A search finds a set, a run or a (small, text) file in its `Context`. An analysis finds
    # a set, a run or motifs in its `Inputs`, and opens a path itself: it may be a genome.
    source: Literal["set", "file", "run", "motifs", "path"] | None = None
    advanced: bool = False  # the form folds these away
    keywords: tuple[str, ...] = ()  # values that name no input, such as "uniform" where a set may be given


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type
    choices: tuple[str, ...]
    optional: bool
    default: Any
    option: Option
    many: bool = False  # the value is a tuple of words

    @property
    def flag(self) -> str:
        return self.name.replace("_", "-")

    def convert(self, value: Any) -> Any:
        """The checked value, from one that is typed or still text."""
        if self.many:
            return self._words(value)
        text = "" if value is None else str(value).strip()
        if not text:
            if self.optional:
                return None
            raise ParameterError(self.name, "needs a value")
        if self.kind is bool:
            return self._choose(text, ("true", "yes", "on", "false", "no", "off")) in ("true", "yes", "on")
        if self.choices:
            return self._choose(text, self.choices)
        return text if self.kind is str else self._number(text)

    def _words(self, value: Any) -> tuple[str, ...]:
        try:
            return tuple(shlex.split(value) if isinstance(value, str) else map(str, value or ()))
        except ValueError:
            raise ParameterError(self.name, "has a quotation mark that is not closed") from None

    def _choose(self, text: str, choices: tuple[str, ...]) -> str:
        if text.lower() not in choices:
            raise ParameterError(self.name, f"must be one of {', '.join(choices)}, not {text!r}")
        return text.lower()

    def _number(self, text: str) -> float:
        try:
            number = self.kind(text)
            finite = math.isfinite(number)
        except (ValueError, OverflowError):
            finite = False
        if not finite:
            wanted = "a whole number" if self.kind is int else "a number"
            raise ParameterError(self.name, f"must be {wanted}, not {text!r}")
        if self.option.minimum is not None and number < self.option.minimum:
            raise ParameterError(self.name, f"must be at least {self.option.minimum:,}")
        if self.option.maximum is not None and number > self.option.maximum:
            raise ParameterError(self.name, f"must be at most {self.option.maximum:,}")
        return number


@dataclass(frozen=True, kw_only=True)
class Form:
    """Values that a user fills in, on a screen or as flags."""

    @classmethod
    def parameters(cls) -> tuple[Parameter, ...]:
        """In the order declared, the advanced ones last."""
        return _parameters(cls)  # type: ignore[arg-type]  # mypy takes a class for unhashable

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        known = {parameter.name: parameter for parameter in cls.parameters()}
        if unknown := sorted(values.keys() - known.keys()):
            raise ParameterError(unknown[0], f"is not one of the parameters: {', '.join(known)}".replace("_", "-"))
        return cls(**{name: known[name].convert(value) for name, value in values.items()})

    def values(self) -> dict[str, Any]:
        return {parameter.name: getattr(self, parameter.name) for parameter in self.parameters()}

    def changed_values(self) -> dict[str, Any]:
        """Those that are not defaults."""
        return {each.name: value for each in self.parameters() if (value := getattr(self, each.name)) != each.default}

    def flags(self, but: Container[str] = ()) -> list[str]:
        """The words of a command line that give the values which are not defaults."""
        words = []
        for name, value in self.changed_values().items():
            if name not in but:
                words += spell_flag(name, shlex.join(value) if isinstance(value, tuple) else value)
        return words


def spell_flag(name: str, value: Any) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    return [f"--{flag}", str(value)]


def spell_command(command: Sequence[str], arguments: Sequence[str], flags: Sequence[str]) -> str:
    """As a shell takes it. Arguments that look like flags go last, after --."""
    if any(word.startswith("-") for word in arguments):
        return shlex.join(["motiftui", *command, *flags, "--", *arguments])
    return shlex.join(["motiftui", *command, *arguments, *flags])


@cache
def _parameters(spec: type) -> tuple[Parameter, ...]:
    found = []
    for field in dataclasses.fields(spec):
        declared, option = typing.get_args(field.type)
        members = (declared,) if typing.get_origin(declared) is Literal else typing.get_args(declared) or (declared,)
        choices = typing.get_args(members[0])
        kind = str if choices else members[0]
        many = typing.get_origin(declared) is tuple
        found.append(Parameter(field.name, kind, choices, type(None) in members, field.default, option, many))
    return tuple(sorted(found, key=lambda each: (each.option.advanced, each.name in ("library", "seed", "threads"))))
