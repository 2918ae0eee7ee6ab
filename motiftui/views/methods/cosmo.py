"""The tree beside each species' site, under the amino acids that it codes for."""

from rich.text import Text

from motiftui.algorithms.cosmo.details import MotifDetails, SearchDetails
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.units import format_count
from motiftui.views.methods.tree import render_beside_tree


def render(result: Result, motif: Motif, sequences: SequenceSet) -> list[Text]:
    details, tree = MotifDetails.from_json(motif.details), SearchDetails.from_json(result.details).tree
    phase = (details.first_column - 1) % 3
    residues = "".join(f" {residue} " for residue in details.amino_acids)[phase:]
    heading = (
        f"{format_count(details.parsimony_score, 'mutation')}, where the amino acids and codon usage "
        f"would give {details.expected_score}."
    )
    return [Text(heading), Text(), *render_beside_tree(tree, details.alignment, motif, sequences, residues)]
