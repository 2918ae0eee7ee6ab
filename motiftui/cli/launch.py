"""Commands that start runs."""

from collections.abc import Sequence
from typing import Any

import click

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.analyses.registry import NAMES as ANALYSES
from motiftui.analyses.registry import options_of
from motiftui.cli.following import follow
from motiftui.cli.options import (
    any_format_option,
    command,
    detach_option,
    flag,
    flags,
    format_option,
    given,
    job_argument,
    launch_options,
    output_option,
    take_slurm_options,
)
from motiftui.cli.output import Session
from motiftui.cli.references import resolve_single_job
from motiftui.cli.results import Launch, start_analysis
from motiftui.cli.saving import Saving, plan_saving
from motiftui.project.documents.algorithms import algorithm_document
from motiftui.project.documents.runs import run_document, sweep_document
from motiftui.project.results.analyses import request_analysis
from motiftui.project.results.exporting import FORMATS
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.runs import Request, Run
from motiftui.project.results.sweeps import Sweep, plan
from motiftui.project.sets.importing import find_or_import_set
from motiftui.project.sets.info import SetInfo
from motiftui.units import format_count
from motiftui.views.parts.text import Column, render_table
from motiftui.workers.slurm.options import SlurmOptions

commands = click.Group()


class WithParameters(click.Command):
    """Also takes the flags of the algorithms named in its arguments; if none is named, those of all, unlisted."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        named = [name for word in args for name in word.removeprefix("algorithm=").split(",") if name in NAMES]
        parameters = {each.name: each for name in (named or NAMES)[::-1] for each in spec_of(name).parameters()}
        if self.name == "rerun" and not named:  # which may be of an analysis
            parameters = {each.name: each for kind in ANALYSES for each in options_of(kind).parameters()} | parameters
        context.meta["flags"] = [flag(parameter, hidden=not named) for parameter in parameters.values()]
        return super().parse_args(context, args)

    def get_params(self, context: click.Context) -> list[click.Parameter]:
        return [*context.meta.get("flags", ()), *super().get_params(context)]


@command(commands, "algorithms")
def algorithms(session: Session) -> None:
    """List the algorithms."""
    rows = [[name, spec_of(name).summary] for name in NAMES]
    session.answer(
        lambda: list(map(algorithm_document, NAMES)),
        lambda canvas: render_table([Column("Name"), Column("Good for", max_width=100)], rows, canvas.width),
    )


@command(commands, "run", cls=WithParameters)
@click.argument("words", metavar="[ALGORITHM] SET_OR_FILE", nargs=-1)
@format_option(FORMATS, "the suffix of --output")
@output_option
@launch_options
def run(session: Session, words: Sequence[str], name: str | None, detach: bool, on: str | None, **values: Any) -> None:
    """Discover motifs in a set, like MEME and STREME.

    A file is imported first. The algorithm is discover unless one is named; `motiftui run ALGORITHM --help` lists its
    parameters. Ctrl-C cancels the run; a lost connection does not.
    """
    if not 1 <= len(words) <= 2 or (len(words) == 1 and words[0] in NAMES):
        raise click.UsageError("Give one set or file, with an algorithm before it if you like.")
    algorithm, slurm = words[0] if len(words) == 2 else NAMES[0], take_slurm_options(session, on, values)
    saving = plan_saving(session, values.pop("format"), values.pop("output"), detach)
    spec_of(algorithm).parse(given(values))  # before anything is imported
    request = Request.of(algorithm, _target(session, words[-1]), given(values))
    if saving and not saving.output:
        session.warn(request.cautions())
    else:
        session.print(lambda canvas: request.cautions())
    _report_start(session, session.project.runs.submit(request, name, slurm), detach, saving)


@command(commands, "rerun", cls=WithParameters)
@job_argument
@any_format_option
@output_option
@launch_options
def rerun(session: Session, key: str, name: str | None, detach: bool, on: str | None, **values: Any) -> None:
    """Repeat a run or an analysis, with any parameters changed."""
    project, format, output = session.project, values.pop("format"), values.pop("output")
    earlier = resolve_single_job(session, key)
    slurm = take_slurm_options(session, on or ("slurm" if earlier.slurm else None), values, earlier.slurm)
    if isinstance(earlier, KeptResult):
        request = request_analysis(project, earlier.kind, earlier.parameters | given(values), earlier)
        start_analysis(session, request, Launch(name, detach, slurm, format, output), as_kept=True)
    else:
        saving = plan_saving(session, format, output, detach)
        again = project.runs.submit(project.runs.request_again(earlier, given(values)), name, slurm)
        _report_start(session, again, detach, saving)


@command(commands, "sweep", cls=WithParameters)
@click.argument("names", metavar="ALGORITHM[,ALGORITHM]")
@click.argument("targets", metavar="SET_OR_FILE...", nargs=-1, required=True)
@click.option("--vary", multiple=True, metavar="NAME=A,B,C", help="A parameter and its values, or a range: 8..12.")
@click.option("--dry-run", is_flag=True, help="Show the number of runs and their cost, and start none.")
@launch_options
def sweep(
    session: Session, names: str, targets: Sequence[str], vary: Sequence[str], dry_run: bool, **values: Any
) -> None:
    """Run every combination of algorithms, sets and values."""
    name, detach, slurm = (
        values.pop("name"),
        values.pop("detach"),
        take_slurm_options(session, values.pop("on"), values),
    )
    chosen = [each.strip() for each in names.split(",")]
    for each in chosen:
        spec_of(each)  # before anything is imported
    planned = plan(chosen, [_target(session, target) for target in targets], given(values), vary)
    if dry_run:
        session.say({"runs": len(planned.requests), "estimated_seconds": planned.seconds()}, f"{planned.cost()}.")
        return
    session.print(lambda canvas: [f"{planned.cost()}."])
    _report_start(session, session.project.sweeps.submit(planned, name, slurm), detach)


@command(commands, "resume")
@click.argument("key", metavar="SWEEP")
@detach_option
@flags(SlurmOptions)
def resume(session: Session, key: str, detach: bool, **values: Any) -> None:
    """Rerun the runs of a sweep that did not finish."""
    sweeps = session.project.sweeps
    session.project.jobs.ensure_supervisor()
    queued = sweeps.resume(sweeps.get(key), given(values))
    session.print(lambda canvas: [f"Queued {format_count(queued, 'missing run')}."])
    _report_start(session, sweeps.get(key), detach)


def _target(session: Session, reference: str) -> SetInfo:
    with session.progress("Importing") as progress:
        return find_or_import_set(session.project.sets, reference, progress)


def _report_start(session: Session, job: Run | Sweep, detach: bool, saving: Saving | None = None) -> None:
    if not detach:
        follow(session, job, saving, cancel_on_interrupt=True)
    elif isinstance(job, Run):
        session.say(run_document(session.project, job), f"Started run {job.id}. Follow it with: motiftui wait {job.id}")
    else:
        hint = f"Started sweep {job.id}, {job.name}. Follow it with: motiftui wait --sweep {job.id}"
        session.say(sweep_document(session.project, job), hint)
