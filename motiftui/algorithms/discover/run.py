"""The default search."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.discover.large import search_large
from motiftui.algorithms.discover.ranking import is_flagged, is_significant
from motiftui.algorithms.discover.small import search_small
from motiftui.algorithms.discover.spec import MOST_SMALL_LETTERS, Parameters, is_small
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged

_ENOUGH_TO_SPLIT = 500  # sequences; with fewer, holding some out can lose or blur a weak motif
_LOG10_CLEAR = -4


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    result = _searched(sequences, parameters, context)
    significant = [motif for motif in result.motifs if is_significant(motif)]
    notes = []
    if not significant:
        guess = " What is listed is a best guess." if result.motifs else ""
        notes.append(f"No motif is significant at 0.05.{guess}")
    elif all(map(is_flagged, significant)):
        notes.append("Every significant motif looks like a simple repeat or a bias of composition.")
    context.report.progress(1.0, "done")
    return replace(result, notes=notes + result.notes)


def _searched(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    shape = replace(sequences.shape, count=int(np.count_nonzero(sequences.lengths)))
    if is_small(shape):
        return search_small(sequences, parameters, context)
    if shape.count >= _ENOUGH_TO_SPLIT or shape.total_length > MOST_SMALL_LETTERS or "control" in context.sets:
        return search_large(sequences, parameters, context)
    tested = search_large(sequences, parameters, staged(context, "", 0, 0.7))
    if any((motif.log10_evalue or 0) < _LOG10_CLEAR for motif in tested.motifs):
        return tested
    whole = search_small(sequences, parameters, staged(context, "", 0.7, 1))
    if not any(map(is_significant, whole.motifs)):
        return tested
    note = (
        "The held-out test, which is weak in a set this small, showed nothing clearly, so the whole set was searched."
    )
    return replace(whole, notes=[note, *whole.notes])
