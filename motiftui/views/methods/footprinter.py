"""The tree beside each species' site."""

from rich.text import Text

from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.tree import Tree
from motiftui.views.methods.tree import beside_tree


def render(result: Result, motif: Motif, sequences: SequenceSet) -> list[Text]:
    return beside_tree(Tree(**result.details["tree"]), motif, sequences)
