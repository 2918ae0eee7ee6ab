"""What a user can mean by MOTIFS: runs, their motifs, files and libraries, with commas between."""

import re
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from motiftui.analyses.registry import part_of
from motiftui.formats.motifs.libraries import is_library
from motiftui.formats.motifs.references import load_motifs
from motiftui.formats.text import names_file
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sites import make_sites
from motiftui.project.project import Project
from motiftui.project.results.kept import KeptResult

_RESULT = re.compile(r"(a\d{1,15})(?:\.(\d{1,9}))?")
_RUN = re.compile(r"(\d{1,15})(?:\.(\d{1,9}))?")


def resolve_motifs(project: Project, reference: str) -> list[LabelledMotif]:
    """As in `3,4.2,mine.meme,jaspar:CTCF`."""
    motifs = []
    for part in split_references(project, reference):
        of_run = resolve_run_motifs(project, part)
        motifs += load_motifs(part) if of_run is None else of_run
    return motifs


def split_references(project: Project, reference: str) -> list[str]:
    """The name of a file or of a run may itself hold a comma."""
    if names_file(reference) or project.runs.named(reference):
        return [reference]
    parts = [part.strip() for part in reference.split(",") if part.strip()]
    if not parts:
        raise ParameterError("motifs", "needs a value")
    return parts


def resolve_run_motifs(project: Project, part: str) -> list[LabelledMotif] | None:
    """None where the part is no run or study, and so is for `load_motifs`."""
    if numbers := _RUN.fullmatch(part):
        return _of_run(project, *numbers.groups())
    if _names_run(project, part):
        return _of_run(project, part)
    if not names_file(part) and (found := _find_result(project, part)):
        return _of_result(project, *found)
    return None


def find_run_model(project: Project, words: tuple[str, ...]) -> dict[str, NDArray[Any]]:
    """Empty unless the words name one whole run, and it has a model."""
    part, *others = (part for word in words for part in split_references(project, word))
    is_run = part.isdecimal() or _names_run(project, part)
    return project.runs.model(project.runs.get(part)) if is_run and not others else {}


def is_file_or_library(project: Project, word: str) -> bool:
    """A run's id, and the name of a run or a sweep, come first."""
    if word.isdecimal() or project.runs.named(word) or project.sweeps.is_name(word):
        return False
    return names_file(word) or is_library(word)


def _names_run(project: Project, part: str) -> bool:
    """A file or a library comes first. Else a run called jaspar would stand in for the default library."""
    return bool(project.runs.named(part)) and not names_file(part) and not is_library(part)


def _find_result(project: Project, part: str) -> tuple[KeptResult, int | None] | None:
    """By its label or its name, with the number of one of its motifs if that follows."""
    if numbers := _RESULT.fullmatch(part):
        return project.results.get(numbers[1]), int(numbers[2]) if numbers[2] else None
    kept = None if is_library(part) else project.results.find(part)
    return (kept, None) if kept else None


def _of_result(project: Project, kept: KeptResult, number: int | None) -> list[LabelledMotif]:
    export = part_of(kept.kind, "export")
    if not hasattr(export, "list_motifs"):
        raise InputError(f"{kept.label} is a result of {kept.kind}, which makes no motifs.")
    result = project.results.load(kept)
    motifs, chosen = export.list_motifs(result), export.choose_motifs(result) if number is None else [number]
    if not chosen or chosen[0] not in motifs:
        raise InputError(f"Result {kept.label} has no {'significant motifs' if number is None else f'motif {number}'}.")
    return [
        LabelledMotif(
            f"{kept.label}.{each}",
            replace(
                motifs[each].motif,
                id=f"{kept.label}.{each}",
                sites=make_sites(),
                source_sites=motifs[each].motif.site_count,
            ),
        )
        for each in chosen
    ]


def _of_run(project: Project, key: str, rank: str | None = None) -> list[LabelledMotif]:
    run = project.runs.get(key)
    found = project.motifs.get([(run.id, int(rank))]) if rank else project.motifs.of_run(run.id, with_sites=False)
    if not found:
        run.check_ended()
        what = f"motif {rank}" if rank else "motifs"
        raise InputError(f"Run {run.id} has no {what}.")
    if any(stored.motif.rule is None for stored in found):  # no threshold finds their sites again, so they come along
        found = project.motifs.get([(run.id, stored.rank) for stored in found], with_sites=True)
    return [run.label_motif(stored) for stored in found]
