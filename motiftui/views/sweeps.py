"""Sweeps: their progress, and their results as a heat map."""

from collections.abc import Sequence

from rich.text import Text

from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.units import format_value
from motiftui.views.charts import render_bar
from motiftui.views.motifs import format_auroc, render_evalue
from motiftui.views.runs import render_status
from motiftui.views.text import QUIET, Cell, Column, fit_cell, flow_cells, format_decimal, render_heading, wrap_text

SWEEP_COLUMNS = (Column("Sweep", right=True), Column("Name"), Column("Status"), Column("Runs"), Column("Varied"))

# From low to high. The mark tells the same where there is no colour.
_HEAT_SCALE = (
    (" ", "#ffffff on #30306a"), (".", "#ffffff on #31688e"), (":", "#ffffff on #21918c"),
    ("+", "#000000 on #5ec962"), ("#", "#000000 on #fde725"),
)  # fmt: skip
_MIN_TILE_WIDTH = 7


def format_sweep_row(sweep: Sweep) -> list[Cell]:
    return [str(sweep.id), sweep.name, render_status(sweep.status), sweep.tally, ", ".join(sweep.varied)]


def choose_sweep_run_columns(sweep: Sweep) -> list[Column]:
    return [
        Column("Run", right=True),
        Column("Status"),
        Column("Algorithm"),
        Column("Set", max_width=24),
        *(Column(name.replace("_", "-"), right=True, max_width=14) for name in sweep.varied),
        Column("AUROC", right=True),
        Column("MCC", right=True),
        Column("E-value", right=True, priority=2),
        Column("First motif", max_width=24, priority=1),
    ]


def format_sweep_run_row(sweep: Sweep, run: Run) -> list[Cell]:
    return [
        str(run.id),
        render_status(run.status),
        run.algorithm,
        run.set_name,
        *(format_value(run.parameters.get(name)) for name in sweep.varied),
        "-" if run.auroc is None else format_auroc(run.auroc, run.held_out),
        "" if run.correlation is None else format_decimal(run.correlation, 2),
        render_evalue(run.log10_evalue),
        run.consensus or "",
    ]


def render_sweep_progress(sweep: Sweep, width: int) -> Text:
    ended = sweep.total - sweep.left
    words = f" {ended:,} of {sweep.total:,} ended" if sweep.left else f" {sweep.tally}"
    return Text.assemble(render_bar(ended / sweep.total, max(min(width - len(words), 60), 5)), words)


def render_heat_map(sweep: Sweep, runs: Sequence[Run], width: int, max_rows: int = 200) -> list[Text]:
    """The columns are the factor with the most levels that fit across; the rows, each combination of the others."""
    by_accuracy = any(run.correlation is not None for run in runs) and all(
        run.correlation is not None for run in runs if run.status == "done"
    )
    names = ["set", "algorithm", *sweep.varied]
    points = {
        (run.set_name, run.algorithm, *(format_value(run.parameters.get(name)) for name in sweep.varied)): run
        for run in runs
    }
    levels = [list(dict.fromkeys(point[axis] for point in points)) for axis in range(len(names))]
    tile_widths = [max(_MIN_TILE_WIDTH, min(max(map(len, values), default=0), 13) + 1) for values in levels]
    fits = [len(values) * tile_width <= width * 2 // 3 for values, tile_width in zip(levels, tile_widths, strict=True)]
    across = max(reversed(range(len(names))), key=lambda axis: len(levels[axis]) if fits[axis] else 0)
    down = [axis for axis in range(len(names)) if axis != across and len(levels[axis]) > 1]
    grid: dict[str, dict[str, Run]] = {}
    for point, run in points.items():
        label = " ".join(point[axis] if axis < 2 else f"{names[axis]}={point[axis]}" for axis in down)
        grid.setdefault(label, {})[point[across]] = run

    def score(run: Run) -> float | None:
        if by_accuracy:
            return run.correlation
        return run.auroc if run.held_out else None

    scores = [each for run in runs if (each := score(run)) is not None]
    low, high = min(scores, default=0), max(scores, default=1)
    tile_width = tile_widths[across]

    def tile(run: Run | None) -> Text:
        if run is None:
            return fit_cell(Text("", QUIET), tile_width)
        if (value := score(run)) is None:
            return fit_cell(Text("... " if run.active else "-  ", QUIET), tile_width, right=True)
        mark, style = _HEAT_SCALE[
            min(int((value - low) / ((high - low) or 1) * len(_HEAT_SCALE)), len(_HEAT_SCALE) - 1)
        ]
        return Text.assemble(
            " ", (f"{format_decimal(value, 2 if by_accuracy else 3)}{mark}".rjust(tile_width - 1), style)
        )

    label_width = min(max(len(names[across]), *map(len, grid)), max(width - tile_width * len(levels[across]), 8))
    titles = (fit_cell(f"{value} ", tile_width, right=True) for value in levels[across])
    measure = "correlation with the true sites (MCC)" if by_accuracy else "AUROC"
    lines = [render_heading(f"First motif's {measure}", width)]
    lines.append(Text.assemble(fit_cell(names[across], label_width, right=True), *titles, style=QUIET))
    for label, row in list(grid.items())[:max_rows]:
        lines.append(Text.assemble(fit_cell(label, label_width), *(tile(row.get(value)) for value in levels[across])))
    if len(grid) > max_rows:
        lines += wrap_text(f"... and {len(grid) - max_rows:,} more rows", width, QUIET)
    key = Text.assemble(
        (f"{low:.2f} ", QUIET), *((f" {mark} ", style) for mark, style in _HEAT_SCALE), (f" {high:.2f}", QUIET)
    )
    return lines + (flow_cells([key], width) if scores else [])
