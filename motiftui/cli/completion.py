"""Shell completion. What a word may be is read from its placeholder in the help, such as SET_OR_FILE."""

import glob
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

import click
from click.shell_completion import CompletionItem, get_completion_class

from motiftui.algorithms.registry import NAMES
from motiftui.cli.sections import COMPLETION_VARIABLE
from motiftui.formats.motifs.libraries import library_names
from motiftui.model.errors import InputError
from motiftui.project.project import Project

_LATEST = 200  # of runs and of results
_LOCK_SECONDS = 0.2
_PATHS = {"FILE", "PATH", "PROJECT", "FOLDER", "MOTIFS"}


def write_script(shell: str, root: click.Command) -> str:
    completion = get_completion_class(shell)
    assert completion
    return completion(root, {}, "motiftui", COMPLETION_VARIABLE).source()


def complete_word(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    kinds, names = _expected_kinds(context, parameter), {}
    with suppress(InputError):  # a project that is locked or damaged offers nothing
        project = Project(context.params.get("project"), _LOCK_SECONDS)
        names = {name: about for name, about in _list_names(project, kinds) if name and name.startswith(typed)}
    if "|" in (parameter.metavar or "") and isinstance(parameter, click.Option):
        names = {choice: "" for choice in str(parameter.metavar).split("|") if choice.startswith(typed)}
    if kinds & _PATHS and not names:
        return [CompletionItem(typed, type="file")]
    if kinds & _PATHS:  # the shells complete either names or files, not both
        names |= {path + "/" * os.path.isdir(path): "" for path in sorted(glob.glob(f"{glob.escape(typed)}*"))}
    in_bash = os.environ.get(COMPLETION_VARIABLE, "").startswith("bash")  # the others quote for themselves
    return [
        CompletionItem(shlex.quote(name) if in_bash else name, help=" ".join(about.split()))
        for name, about in names.items()
        if name.isprintable()
    ]


def _expected_kinds(context: click.Context, parameter: click.Parameter) -> set[str]:
    if parameter.metavar == "WHICH":
        return {str(context.params.get("kind")).upper()}
    usage = (parameter.metavar or "").split()
    given = len(context.params.get(parameter.name or "") or ()) if parameter.nargs == -1 else 0
    words = usage[min(given, len(usage) - 1) :]
    expected = words[:2] if words and words[0].startswith("[") else words[:1]  # an optional one may be left out
    return set(re.findall("[A-Z]+", " ".join(expected)))


def _list_names(project: Project, kinds: set[str]) -> Iterator[tuple[str, str]]:
    """Each with a description."""
    if "ALGORITHM" in kinds:
        yield from ((name, "algorithm") for name in NAMES)
    if "SET" in kinds:
        yield from ((info.name, "set") for info in project.sets.all())
    if kinds & {"RUN", "MOTIFS"}:
        for run in project.runs.many(project.runs.ids()[:_LATEST]):
            yield from ((str(run.id), run.title), (run.name, run.title))
    if "SWEEP" in kinds:
        yield from ((sweep.name, "sweep") for sweep in project.sweeps.all())
    if "RESULT" in kinds:
        for kept in project.results.many(project.results.ids()[:_LATEST]):
            yield from ((kept.label, kept.title), (kept.name, kept.title))
    if "MOTIFS" in kinds:
        yield from ((name, "library") for name in library_names())
