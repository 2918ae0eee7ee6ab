"""What a user can mean by MOTIFS: runs, their motifs, files and libraries, with commas between."""

import re

from motiftui.formats.motifs.libraries import is_library
from motiftui.formats.motifs.references import load_motifs, names_file
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.labelled import LabelledMotif
from motiftui.project.project import Project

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
    """None where the part is no run, and so is for `load_motifs`."""
    if numbers := _RUN.fullmatch(part):
        return _of_run(project, *numbers.groups())
    if not names_file(part) and project.runs.named(part):
        return _of_run(project, part)
    return None


def is_file_or_library(project: Project, word: str) -> bool:
    """A run's id, and the name of a run or a sweep, come first."""
    if word.isdecimal() or project.runs.named(word) or any(sweep.name == word for sweep in project.sweeps.all()):
        return False
    return names_file(word) or is_library(word)


def _of_run(project: Project, key: str, rank: str | None = None) -> list[LabelledMotif]:
    run = project.runs.get(key)
    found = project.motifs.get([(run.id, int(rank))]) if rank else project.motifs.of_run(run.id, with_sites=False)
    if not found:
        run.check_ended()
        what = f"motif {rank}" if rank else "motifs"
        raise InputError(f"Run {run.id} has no {what}.")
    if any(stored.motif.rule is None for stored in found):  # no threshold finds their sites again, so they come along
        found = project.motifs.get([(run.id, stored.rank) for stored in found], with_sites=True)
    return [LabelledMotif(stored.label, stored.motif, run.id, run.checksum) for stored in found]
