"""The default search."""

from dataclasses import replace

from motiftui.algorithms.common.notes import Verdict
from motiftui.algorithms.discover.protein.search import search_protein
from motiftui.algorithms.discover.ranking import is_flagged, is_significant
from motiftui.algorithms.discover.search import find_motifs
from motiftui.algorithms.discover.spec import Parameters
from motiftui.model.alphabet import PROTEIN
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    search = search_protein if sequences.alphabet == PROTEIN else find_motifs
    result = search(sequences, parameters, context)
    significant = [motif for motif in result.motifs if is_significant(motif)]
    notes: list[str] = []
    if not significant:
        guess = (
            " The motif listed is the best candidate, and may be chance."
            if not all(map(is_flagged, result.motifs))
            else ""
        )
        notes.append(Verdict(f"No motif is significant at 0.05.{guess}"))
    elif all(map(is_flagged, significant)):
        notes.append(Verdict("Everything significant is a repeat, a shared domain or a difference of composition."))
    context.report.progress(1.0, "done")
    return replace(result, notes=notes + result.notes)
