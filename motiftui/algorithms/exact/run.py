"""List every (l,d) motif, and keep the most significant."""

import numpy as np

from motiftui.algorithms.common.exhaustive.strategies import STRATEGIES, enumerate_words
from motiftui.algorithms.common.words.near_copies import refuse_near_copies
from motiftui.algorithms.common.words.options import MAX_SITES, listing_limit, listing_notes
from motiftui.algorithms.common.words.ranking import rank_words
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.exact.spec import Parameters
from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.units import format_count


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    problem = parameters.problem(sequences.shape)
    width, mismatches, quorum = problem.width, problem.mismatches, problem.quorum
    strategy, seconds = problem.plan(parameters.strategy)
    details = {"mismatches": mismatches, "quorum": quorum, "strategy": strategy, "motifs found": 0}
    windows = WordWindows(sequences, width, problem.both_strands)
    usable = int(np.count_nonzero(windows.counts))
    if usable < quorum:
        shortfall = (
            f"The quorum is {quorum:,}, but only {format_count(usable, 'sequence')} had {width} known letters in a row."
        )
        return Result([], [f"{shortfall} Lower the quorum or the width."], details)

    if not parameters.force:
        refuse_near_copies(windows, mismatches, quorum)
    scorer = WordScorer(windows, mismatches)
    found = enumerate_words(STRATEGIES[strategy](windows, mismatches, quorum), seconds, problem.both_strands, context)
    best = rank_words(found, scorer, listing_limit(parameters.motifs), context, f"({width},{mismatches}) by {strategy}")
    motifs = scorer.motifs(best.rank()[0], max_sites=MAX_SITES, context=context)
    notes = listing_notes(best.total, len(motifs), parameters.motifs)
    if not motifs:
        notes.append(
            f"No ({width},{mismatches}) motif is in {format_count(quorum, 'sequence')}. "
            "Raise mismatches, or lower the quorum or the width."
        )
    return Result(motifs, notes, details | {"motifs found": best.total})
