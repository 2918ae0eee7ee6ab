"""A tree drawn beside each species' letters."""

from rich.text import Text

from motiftui.algorithms.common.trees.details import SiteAlignment
from motiftui.formats.writing.documents import strand_sign
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.tree import Tree
from motiftui.views.methods.letters import COLUMNS, NAME_WIDTH, fit_name

_FEWEST_LETTERS = 30


def draw_branches(tree: Tree) -> list[str]:
    """One line for each leaf, in the order of `tree.below[-1]`."""
    drawn: list[list[str]] = []
    for children in tree.children:
        lines = []
        for child in children:
            first, rest = ("`-", "  ") if child == children[-1] else ("+-", "| ")
            lines += [(rest if row else first) + line for row, line in enumerate(drawn[child])]
        drawn.append(lines or [""])
    return [line.ljust(max(map(len, drawn[-1])), "-") for line in drawn[-1]]


def render_beside_tree(
    tree: Tree, alignment: SiteAlignment, motif: Motif, sequences: SequenceSet, caption: str = ""
) -> list[Text]:
    """The motif's alignment, under a caption with a character for each column. Mutations are in reversed lower case."""
    consensus, rows = alignment.consensus, alignment.rows
    width = min(max(map(len, sequences.names)), NAME_WIDTH)
    sites = {
        record: (start, strand, row)
        for (record, start, _, strand, _), row in zip(motif.sites.tolist(), rows, strict=True)
    }
    drawn = draw_branches(tree)
    margin = len(drawn[0]) + width + 11
    step = max(COLUMNS - margin, _FEWEST_LETTERS) // 3 * 3
    lines = []
    for first in range(0, len(consensus), step):
        part = consensus[first : first + step]
        if caption:
            lines.append(Text(" " * margin + caption[first : first + len(part)], "dim"))
        lines.append(Text(" " * margin + part, "bold"))
        for branch, record in zip(drawn, tree.below[-1], strict=True):
            line = Text.assemble((branch, "dim"), f" {fit_name(sequences.names[record], width)}")
            if record in sites:
                start, strand, row = sites[record]
                line.append(f" {start + 1:>6} {strand_sign(strand)} ")
                for letter, consensus_letter in zip(row[first : first + step], part, strict=True):
                    if letter == consensus_letter:
                        line.append(letter)
                    else:
                        line.append(letter.lower(), "reverse")
            else:
                line.append(" " * 10 + "absent", "dim")
            lines.append(line)
        lines.append(Text())
    return [*lines, Text("Lower case marks a mutation from the consensus.", "dim")]
