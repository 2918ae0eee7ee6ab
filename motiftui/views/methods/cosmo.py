"""The tree beside each species' site, under the amino acids that it codes for."""

from rich.text import Text

from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.tree import Tree
from motiftui.units import format_count
from motiftui.views.methods.tree import beside_tree


def render(result: Result, motif: Motif, sequences: SequenceSet) -> list[Text]:
    details = motif.details
    residues = "".join(f" {residue} " for residue in details["amino acids"])[(details["first column"] - 1) % 3 :]
    heading = (
        f"{format_count(details['parsimony score'], 'mutation')}, where the amino acids and codon usage "
        f"would give {details['expected score']}."
    )
    return [Text(heading), Text(), *beside_tree(Tree(**result.details["tree"]), motif, sequences, residues)]
