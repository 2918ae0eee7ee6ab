"""Score every word of the input, then improve the best."""

from collections.abc import Iterator

import numpy as np

from motiftui.algorithms.common.words.objectives import Objective
from motiftui.algorithms.common.words.options import MAX_SITES, listing_limit, listing_notes
from motiftui.algorithms.common.words.windows import Words, distinct_words
from motiftui.algorithms.sample_driven.spec import Parameters
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged

_BATCH_SECONDS = 0.05


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    both_strands, limit = parameters.strands == "both", listing_limit(parameters.motifs)
    objective = Objective(sequences, parameters.width, both_strands, parameters.objective)
    candidates = distinct_words(objective.windows.words[:: objective.windows.strand_count], both_strands)
    scoring, improving = parameters.stage_seconds(sequences.shape)
    split = scoring / (scoring + improving)
    kept = parameters.starts if parameters.improve else limit
    best = objective.select_best([(candidates, 1.0)], kept, staged(context, "", 0, split), "scoring the input's words")
    if parameters.improve:
        optima = _find_local_optima(objective, best.rank()[0], improving, context)
        best = objective.select_best(optima, limit, staged(context, "", split, 1), "improving the best words")
    words, costs = best.rank()
    motifs = objective.motifs(words, MAX_SITES, context)
    notes = objective.notes
    if not parameters.motifs:
        notes += listing_notes(best.total, len(motifs), 0)
    return Result(motifs, notes, {"words tried": len(candidates), f"least {objective.kind} distance": int(costs[0])})


def _find_local_optima(
    objective: Objective, starts: Words, seconds: float, context: Context
) -> Iterator[tuple[Words, float]]:
    batches = np.array_split(starts, min(len(starts), 1 + int(seconds / _BATCH_SECONDS)))
    seen: set[bytes] = set()
    for words in context.map(objective.improve, batches):
        yield words[[word.tobytes() not in seen for word in words]], 1 / len(batches)
        seen.update(word.tobytes() for word in words)
