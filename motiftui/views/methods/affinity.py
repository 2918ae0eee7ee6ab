"""How much of the held-out data each part of a binding model explains."""

from rich.text import Text

from motiftui.algorithms.affinity.account import Account
from motiftui.views.parts.charts import render_bar
from motiftui.views.parts.scatter import render_scatter
from motiftui.views.parts.text import (
    QUIET,
    Canvas,
    Cell,
    Column,
    format_decimal,
    render_heading,
    render_table,
    wrap_text,
)

_BAR = 20


def render_account(account: Account, canvas: Canvas) -> list[Text]:
    columns = [
        Column("Model"),
        Column("Pearson r" if account.has_scores else "AUROC", right=True),
        Column("Explained", right=True),
        Column("", priority=0),
    ]
    rows: list[list[Cell]] = [
        [
            step.model if number == 0 or step is account.steps[-1] else f"+ {step.model}",
            format_decimal(step.pearson if account.has_scores else step.auroc),
            f"{max(step.explained, 0):.0%}",
            render_bar(step.explained, _BAR),
        ]
        for number, step in enumerate(account.steps)
    ]
    heading = render_heading(f"Accuracy on {account.sequences:,} held-out sequences", canvas.width)
    terms = wrap_text(f"The model has {', '.join(account.terms)}.", canvas.width, QUIET) if account.terms else []
    return [heading, *render_table(columns, rows, canvas.width), *terms]


def render_predictions(account: Account, canvas: Canvas) -> list[Text]:
    titles = ("predicted", "measured") if account.has_scores else ("predicted, in bits", "share that are targets")
    heading = render_heading("Held-out sequences: predicted against measured", canvas.width)
    return [heading, *render_scatter(account.predicted, account.measured, titles, canvas)]
