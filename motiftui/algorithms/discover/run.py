"""The default search: discriminative where sequences can be held out for a test, and Bayesian where they are few."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.discover.bayesian.search import search_bayesian
from motiftui.algorithms.discover.discriminative.search import search_discriminative
from motiftui.algorithms.discover.ranking import is_flagged, is_significant
from motiftui.algorithms.discover.settings import SHARED
from motiftui.algorithms.discover.spec import Parameters, is_small
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    result = _search_by_size(sequences, parameters, context)
    significant = [motif for motif in result.motifs if is_significant(motif)]
    notes = []
    if not significant:
        guess = " What is listed is a best guess." if result.motifs else ""
        notes.append(f"No motif is significant at 0.05.{guess}")
    elif all(map(is_flagged, significant)):
        notes.append("Every significant motif looks like a simple repeat or a bias of composition.")
    context.report.progress(1.0, "done")
    return replace(result, notes=notes + result.notes)


def _search_by_size(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    shape = replace(sequences.shape, count=int(np.count_nonzero(sequences.lengths)))
    if is_small(shape):
        return search_bayesian(sequences, parameters, context)
    is_large = shape.count >= SHARED.min_sequences_without_fallback or shape.total_length > SHARED.max_small_letters
    if is_large or "control" in context.sets:
        return search_discriminative(sequences, parameters, context)

    discriminative = search_discriminative(sequences, parameters, staged(context, "", 0, 0.7))
    if any((motif.log10_evalue or 0) < SHARED.fallback_log10_evalue for motif in discriminative.motifs):
        return discriminative
    bayesian = search_bayesian(sequences, parameters, staged(context, "", 0.7, 1))
    if not any(map(is_significant, bayesian.motifs)):
        return discriminative
    note = (
        "The held-out test, which is weak in a set this small, showed nothing clearly, so the whole set was searched."
    )
    return replace(bayesian, notes=[note, *bayesian.notes])
