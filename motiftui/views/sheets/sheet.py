"""What a result's screen is made of. An analysis's view lists these in `list_tabs(result, project)`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text

from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.results.table import Table
from motiftui.project.results.marking import SiteQuery
from motiftui.project.results.viewing import ViewedSequence
from motiftui.views.parts.blocks import render_paragraphs
from motiftui.views.parts.text import Canvas

MOST_MARKED = 8  # motifs on one sequence


@dataclass(frozen=True, eq=False)
class Panel:
    """Text or a plot."""

    title: str
    view: Callable[[Canvas], Sequence[Text]]


@dataclass(frozen=True, eq=False)
class SitesOf:
    """A motif's sites in one of the analysis's sets. They are found when the user asks for them."""

    motif: LabelledMotif | SiteQuery
    others: Sequence[LabelledMotif | SiteQuery] = ()  # the first few are marked on the sequences as well
    set: int = 0

    @property
    def title(self) -> str:
        return f"Sites of {self.queries[0].motif.name}"

    @property
    def queries(self) -> list[SiteQuery]:
        """One for each motif; the chosen one comes first."""
        by_label: dict[str, SiteQuery] = {}
        for each in (self.motif, *self.others[:MOST_MARKED]):
            query = each if isinstance(each, SiteQuery) else SiteQuery(each)
            by_label.setdefault(query.motif.label, query)
        return list(by_label.values())


@dataclass(frozen=True, eq=False)
class SequenceOf:
    """A sequence of the analysis's set, which may be a file. It is read when the user asks for it."""

    index: int
    name: str
    show: Callable[[ViewedSequence], Panel]

    @property
    def title(self) -> str:
        return f"Sequence {self.name}"


@dataclass(frozen=True, eq=False)
class Drawing:
    """Headings and rows that are laid out whole for a width, in place of columns."""

    head: Sequence[Text]
    row: Callable[[int], Text]
    label_width: int  # the cursor covers no more, as the colours beyond it say something


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table with a cursor. The functions take the index of a row of `table`."""

    title: str
    table: Table
    shown: Sequence[str] = ()  # the keys of the columns to list, the most needed first; all, if empty
    preview: Callable[[int, Canvas], Sequence[Text]] | None = None  # by default, the row's logo and all its values
    deeper: "Callable[[int], Deeper | None]" = lambda row: None  # what Enter opens
    rows: Sequence[int] | None = None  # those to list, if not all
    draw: Callable[[Canvas], Drawing] | None = None
    empty: str = "This table has no rows."


Tab = Sheet | Panel
Deeper = Sheet | Panel | SitesOf | SequenceOf


def list_notes(notes: Sequence[str]) -> list[Panel]:
    """A tab of the notes, if there are any."""

    def view(canvas: Canvas) -> list[Text]:
        return render_paragraphs(notes, min(canvas.width, 110))

    return [Panel(f"Notes ({len(notes)})", view)] if notes else []
