"""What can be done to a run, from any list that shows one."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.model.errors import InputError
from motiftui.project.results.compare import MOST_RUNS
from motiftui.project.results.exporting import COMPARISON_FORMATS, FORMATS
from motiftui.project.results.runs import Run
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.saving import Save
from motiftui.ui.screens.analyses import offer_analyses, subject_of
from motiftui.ui.screens.shared.base import ListPage
from motiftui.ui.screens.shared.text import TextScreen
from motiftui.views.parts.text import Canvas
from motiftui.views.runs import render_log, render_progress, render_result

_MOTIFS_PREVIEWED = 5


def build_export_form(run: Run, rank: int | None = None) -> Save:
    stem = f"run{run.id}-{run.name or f'{run.algorithm}-{run.set_name}'}"
    if rank:
        whole = {format: f"{about}, on the whole run" for format, about in COMPARISON_FORMATS.items()}
        return Save(
            f"Export motif {run.id}.{rank}", f"motif{rank}-{stem}", FORMATS | whole, ["export", f"{run.id}.{rank}"]
        )
    return Save(f"Export run {run.id}", stem, FORMATS, ["export", str(run.id)])


class RunPage(ListPage):
    """A list with a run under its cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "export", "export", tooltip="Save motifs, sites, logos or a report"),
        Binding("a", "analyse", "analyse", tooltip="Scan, identify, test enrichment and position, evaluate"),
        Binding("r", "rerun", "rerun", tooltip="Run again, with changes"),
        Binding("x", "cancel", "cancel", tooltip="Cancel the run, keeping the motifs found so far"),
        Binding("l", "log", "log", tooltip="Show the run's parameters, timings and log"),
    ]

    def run_id(self) -> int | None:
        raise NotImplementedError

    @property
    def run(self) -> Run:
        if (id := self.run_id()) is None:
            raise InputError("This needs a single run. Open the sweep, and choose one.")
        return self.project.runs.get(id)

    def set_in_view(self) -> int | None:
        return next((run.set_id for run in self.project.runs.many([self.run_id() or 0])), None)

    def tick(self) -> None:
        if (id := self.run_id()) and self.project.jobs.directory(id):
            self.show_preview()

    def run_preview(self, run: Run, canvas: Canvas) -> Sequence[Text]:
        if run.active:
            alphabet = self.project.sets.get(run.set_id).alphabet
            return render_progress(run, self.project.jobs.progress(run.id), alphabet, canvas)
        motifs = self.project.motifs.of_run(run.id, with_sites=False, most=_MOTIFS_PREVIEWED)
        return render_result(run, self.project.runs.report(run), motifs, canvas)

    def action_export(self) -> None:
        self.app.push_screen(build_export_form(self._ended_run()))

    def action_analyse(self) -> None:
        run = self._ended_run()
        offer_analyses(self, subject_of(run, str(run.id)))

    def action_rerun(self) -> None:
        app_of(self).action_new_run(like=self.run)

    def action_cancel(self) -> None:
        (run := self.run).check_active()
        self.project.jobs.cancel([run.id])

    def action_log(self) -> None:
        id = self.run.id

        def view(canvas: Canvas) -> list[Text]:
            run = self.project.runs.get(id)
            return render_log(run, self.project.runs.report(run), canvas.width)

        self.app.push_screen(TextScreen(self.run.title, view))

    def compare_runs(self, ids: Sequence[int]) -> None:
        if not 2 <= len(ids) <= MOST_RUNS:
            raise InputError(f"Compare takes 2 to {MOST_RUNS} runs, not {len(ids):,}. Mark them with space, or filter.")
        app_of(self).group = list(ids)
        if set(app_of(self).marked) != set(ids):
            app_of(self).marked.clear()
        self.app.call_later(app_of(self).action_go, "Compare")

    def _ended_run(self) -> Run:
        run = self.run
        run.check_ended()
        return run
