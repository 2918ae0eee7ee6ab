"""Sweeps: their progress, and their results as a heat map."""

from collections.abc import Sequence

from rich.text import Text

from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.units import format_value
from motiftui.views.motifs import format_auroc, render_evalue
from motiftui.views.parts.charts import SHADES, render_bar, render_shade
from motiftui.views.parts.text import (
    QUIET,
    Cell,
    Column,
    fit_cell,
    flow_cells,
    format_decimal,
    render_heading,
    wrap_text,
)
from motiftui.views.runs import render_status

SWEEP_COLUMNS = (Column("Sweep", right=True), Column("Name"), Column("Status"), Column("Runs"), Column("Varied"))

_MIN_TILE_WIDTH = 10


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


def render_heat_map(
    sweep: Sweep, runs: Sequence[Run], width: int, ascii: bool = False, max_rows: int = 200
) -> list[Text]:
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
    tile_widths = [max(_MIN_TILE_WIDTH, min(max(map(len, values), default=0), 16) + 2) for values in levels]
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
    tile_width, places = tile_widths[across], 2 if by_accuracy else 3

    def tile(run: Run | None) -> Text:
        if run is None:
            return fit_cell(Text("", QUIET), tile_width)
        if (value := score(run)) is None:
            return fit_cell(Text("..." if run.active else "-", QUIET), tile_width, right=True)
        shade = min(int((value - low) / ((high - low) or 1) * SHADES), SHADES - 1)
        figure = format_decimal(value, places)
        return Text.assemble("  ", render_shade(shade, tile_width - len(figure) - 3, ascii), " ", figure)

    label_width = min(max(map(len, grid), default=0), max(width - tile_width * len(levels[across]), 8))
    titles = (Text.assemble("  ", fit_cell(value, tile_width - 2)) for value in levels[across])
    measure = "correlation with the true sites (MCC)" if by_accuracy else "AUROC"
    lines = [render_heading(f"First motif's {measure}, by {names[across].replace('_', '-')}", width)]
    lines.append(Text.assemble(" " * label_width, *titles, style="bold"))
    for label, row in list(grid.items())[:max_rows]:
        lines.append(Text.assemble(fit_cell(label, label_width), *(tile(row.get(value)) for value in levels[across])))
    if len(grid) > max_rows:
        lines += wrap_text(f"... and {len(grid) - max_rows:,} more rows", width, QUIET)
    if high == low or not scores:
        return lines
    bounds = [format_decimal(low + (high - low) * step / SHADES, places) for step in range(SHADES + 1)]
    key = [
        Text.assemble(render_shade(shade, 2, ascii), (f" {bounds[shade]} to {bounds[shade + 1]}", QUIET))
        for shade in range(SHADES)
    ]
    return [*lines, Text(), *flow_cells(key, width, "  ")]
