"""The tree beside each species' site."""

from rich.text import Text

from motiftui.algorithms.footprinter.details import MotifDetails, SearchDetails
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.views.methods.tree import render_beside_tree


def render(result: Result, motif: Motif, sequences: SequenceSet) -> list[Text]:
    tree, alignment = SearchDetails.from_json(result.details).tree, MotifDetails.from_json(motif.details).alignment
    return render_beside_tree(tree, alignment, motif, sequences)
