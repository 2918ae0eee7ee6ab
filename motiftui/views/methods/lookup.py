"""The view that an algorithm has of its own, such as a tree beside the sites."""

from importlib import import_module

from rich.text import Text

from motiftui.model.motif import Result
from motiftui.project.project import Project
from motiftui.project.results.runs import Run

_MOST_MOTIFS = 100


def method_lines(project: Project, run: Run, rank: int) -> list[Text]:
    """Only for an algorithm whose spec names a view."""
    report, motif = project.runs.report(run), project.motifs.one((run.id, rank), with_sites=True).motif
    motifs = [each.motif for each in project.motifs.of_run(run.id, most=_MOST_MOTIFS)]
    motifs[rank - 1 : rank] = [motif]
    sequences = project.sets.bare_sequences(project.sets.get(run.set_id))
    view = import_module(f"motiftui.views.methods.{run.algorithm}")
    return view.render(Result(motifs, report.notes, report.details), motif, sequences)
