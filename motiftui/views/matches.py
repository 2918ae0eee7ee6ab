"""A motif over those that it resembles, in a database or in past runs."""

from typing import Any

import numpy as np
from rich.text import Text

from motiftui.model.alphabet import Alphabet
from motiftui.model.matrices import reverse_complement
from motiftui.model.motif import Matrix
from motiftui.units import format_probability
from motiftui.views.motifs import render_aligned_logos
from motiftui.views.text import (
    QUIET,
    Canvas,
    Cell,
    Column,
    blank_controls,
    flow_cells,
    format_decimal,
    label_value,
    render_table,
    wrap_text,
)

Match = dict[str, Any]

_COLUMNS = (
    Column("Id"),
    Column("Name", max_width=30),
    Column("Family", max_width=30, priority=1),
    Column("p-value", right=True),
    Column("Similarity", right=True),
    Column("Offset", right=True),
    Column("Strand"),
    Column("Note"),
)


def _name(match: Match) -> str:
    return match.get("name") or f"{match['algorithm']} on {match['set']}"


def _row(match: Match) -> list[Cell]:
    known = "log10_pvalue" in match
    doubt = Text("may be chance", QUIET) if known and not match["convincing"] else "near tie" * match.get("near_tie", 0)
    pvalue = format_probability(match["log10_pvalue"]) if known else ""
    figures = [pvalue, format_decimal(match["similarity"], 2), str(match["offset"]), match["strand"]]
    return [match["id"], _name(match), match.get("family", ""), *figures, doubt]


def matches_page(title: str, matrix: Matrix, alphabet: Alphabet, matches: list[Match], canvas: Canvas) -> list[Text]:
    """The logos of the best matches, lined up under the motif's, then a table of all."""
    caption = [Text(blank_controls(title), "bold")]
    if not matches:
        return caption + wrap_text("Nothing is like it.", canvas.width, QUIET)
    members = [(caption, matrix, 0)]
    for match in matches[: 1 if canvas.height < 36 else 2]:
        other, reverse = np.array(match["matrix"]), match["strand"] == "-"
        parts: list[Cell] = [Text(blank_controls(f"{match['id']} {_name(match)}"), "bold"), "reversed" * reverse]
        parts.append(label_value("similarity", format_decimal(match["similarity"], 2)))
        members.append(
            (flow_cells(parts, canvas.width), reverse_complement(other) if reverse else other, match["offset"])
        )
    listed = render_table(_COLUMNS, list(map(_row, matches)), canvas.width)
    return [*render_aligned_logos(members, alphabet, canvas.shorten(min(len(listed), 5) + 1)), Text(), *listed]
