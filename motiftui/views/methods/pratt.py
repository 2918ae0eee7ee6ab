"""A pattern's matches, lined up."""

from rich.text import Text

from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.views.methods.letters import render_matches


def render(result: Result, motif: Motif, sequences: SequenceSet) -> list[Text]:
    return render_matches(motif, sequences)
