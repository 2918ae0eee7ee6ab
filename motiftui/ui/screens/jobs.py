"""Jobs: the runs in flight or lately ended, and every sweep."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.model.errors import InputError
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.confirm import Confirm
from motiftui.ui.screens.motifs import MotifsScreen
from motiftui.ui.screens.run_actions import RunPage
from motiftui.ui.screens.shared.base import matches_filter
from motiftui.ui.screens.sweep import SweepScreen, render_sweep
from motiftui.units import format_count, format_duration
from motiftui.views.parts.charts import render_bar
from motiftui.views.parts.text import Canvas, Cell, Column
from motiftui.views.runs import render_status

JobKey = tuple[str, int]  # "run" or "sweep", and its id

_COLUMNS = (
    Column("Job"),
    Column("What", max_width=36),
    Column("Status"),
    Column("Progress", max_width=30),
    Column("Where", priority=1),
)
_RECENT_RUNS = 20
_BAR_WIDTH = 12


class JobsScreen(RunPage):
    CAPTION = "Jobs"
    FIRST_KEYS = "esc n enter x a r c e l"
    EMPTY = (
        "No motif search has been started.\n\n"
        "n   starts a run, which carries on if you quit or log out\n"
        "6   lists studies and other analyses, with their progress"
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "open", tooltip="Open the run's motifs, or the sweep's runs"),
        Binding("x", "cancel", "cancel", tooltip="Cancel the run or the sweep, keeping what it has found"),
        Binding("r", "rerun", "rerun", tooltip="Run again with changes; in a sweep, only what is missing"),
        Binding("c", "compare", "compare", tooltip="Compare the sweep's runs"),
        Binding("d", "delete", "delete", tooltip="Delete the sweep and its runs"),
    ]

    _jobs: dict[JobKey, Run | Sweep]

    @property
    def sweep(self) -> Sweep | None:
        job = self._jobs[self.table.key] if self.table.key else None
        return job if isinstance(job, Sweep) else None

    def run_id(self) -> int | None:
        return self.table.key[1] if self.table.key and not self.sweep else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self.table.key and action == "cancel":
            job = self._jobs[self.table.key]
            return job.active if isinstance(job, Run) else job.left > 0
        if self.table.key and action in ("compare", "delete"):
            return self.sweep is not None
        if self.table.key and action in ("export", "analyse", "log"):
            return self.sweep is None
        return super().check_action(action, parameters)

    def columns(self) -> Sequence[Column]:
        return _COLUMNS

    def keys(self, text: str, order: str) -> Sequence[Any]:
        jobs: list[Run | Sweep] = [*self.project.runs.outside_sweeps(_RECENT_RUNS), *self.project.sweeps.all()]
        jobs.sort(key=lambda job: (-job.created, -job.id))
        self._jobs = {("run" if isinstance(job, Run) else "sweep", job.id): job for job in jobs}
        return [key for key, job in self._jobs.items() if matches_filter(text, *key, _describe_job(job), job.status)]

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        jobs = {key: self._jobs[key] for key in keys}
        return {
            key: [
                f"{key[0]} {key[1]}",
                _describe_job(job),
                render_status(job.status),
                self._progress(job),
                _describe_backend(job),
            ]
            for key, job in jobs.items()
        }

    def _progress(self, job: Run | Sweep) -> Cell:
        if isinstance(job, Sweep):
            ended = job.total - job.left
            return (
                Text.assemble(render_bar(ended / job.total, _BAR_WIDTH), f" {ended:,}/{job.total:,}")
                if job.left
                else job.tally
            )
        if job.error and not job.motif_count:
            return job.error
        if not job.active:
            return format_count(job.motif_count, "motif") + (
                f" in {format_duration(job.seconds)}" if job.seconds else ""
            )
        progress = self.project.jobs.progress(job.id) if job.status == "running" else None
        return Text.assemble(render_bar(progress.fraction, _BAR_WIDTH), f" {progress.fraction:.0%}") if progress else ""

    def tick(self) -> None:
        self.table.fill(_COLUMNS, self.table.keys, self.cells)
        super().tick()

    def on_table_moved(self) -> None:
        self.refresh_bindings()

    def preview_title(self, key: JobKey) -> str:
        job = self._jobs[key]
        return job.title if isinstance(job, Run) else f"Sweep {job.id}: {job.name}"

    def preview(self, key: JobKey, canvas: Canvas) -> Sequence[Text]:
        job = self._jobs[key]
        return self.run_preview(job, canvas) if isinstance(job, Run) else render_sweep(self.project, job, canvas)

    def action_open(self) -> None:
        self.app.push_screen(SweepScreen(self.sweep) if self.sweep else MotifsScreen(self.run_id()))

    def action_cancel(self) -> None:
        if self.sweep:
            self.project.sweeps.cancel(self.sweep)
        else:
            super().action_cancel()

    def action_rerun(self) -> None:
        if not self.sweep:
            super().action_rerun()
        elif queued := self.project.sweeps.resume(self.sweep):
            app_of(self).show_message(f"Queued {format_count(queued, 'missing run')}.")
        else:
            raise InputError("None of the sweep's runs is missing.")

    def action_compare(self) -> None:
        assert self.sweep
        self.compare_runs(self.project.runs.ids(sweep_id=self.sweep.id))

    def action_delete(self) -> None:
        assert self.sweep
        ids = self.project.runs.ids(sweep_id=self.sweep.id)
        question = f"Delete the sweep {self.sweep.name}, and its {format_count(len(ids), 'run')}?"
        self.app.push_screen(Confirm(question, partial(self.project.runs.delete, ids)))


def _describe_job(job: Run | Sweep) -> str:
    return job.description if isinstance(job, Run) else job.name


def _describe_backend(job: Run | Sweep) -> str:
    return f"SLURM {job.job or ''}" if isinstance(job, Run) and job.slurm else ""
