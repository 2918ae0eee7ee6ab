"""Sagot's speller."""

from motiftui.algorithms.common.suffix_tree.scoring import SupportScorer
from motiftui.algorithms.common.suffix_tree.spelling import spelled_words
from motiftui.algorithms.common.words.near_copies import refuse_flood
from motiftui.algorithms.common.words.options import MOST_SITES, listing_limit, listing_notes
from motiftui.algorithms.common.words.ranking import BestWords
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.speller.spec import Parameters
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_KEPT_ON_CANCEL = 20


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    demand = parameters.demand(sequences.shape)
    context.report.progress(0, "building the suffix tree")
    windows = WordWindows(sequences, demand.width, parameters.strands == "both")
    if not (parameters.force or demand.occurrences):
        refuse_flood(windows, demand.mismatches, demand.quorum)
    scorer = SupportScorer(windows, demand.mismatches, occurrences=demand.occurrences)
    fraction = 0.0

    def described(best: BestWords, most: int, audience: Context | None = None) -> list[Motif]:
        return scorer.motifs(best.ranked()[0][:most], "all" if demand.occurrences else "best", MOST_SITES, audience)

    def progress(done: float) -> None:
        nonlocal fraction
        fraction = done
        context.report.progress(fraction, "spelling")

    def publish(best: BestWords) -> None:
        found = described(best, _KEPT_ON_CANCEL)
        context.report.found(found)
        context.report.progress(fraction, "spelling", score=-best.ranked()[1][0], best=found[0].matrix)

    best = spelled_words(demand, listing_limit(parameters.motifs), scorer, context, progress, publish)
    found = described(best, best.limit, context)
    notes = listing_notes(best.total, len(found), parameters.motifs)
    if not found:
        notes = [
            f"No ({demand.width},{demand.mismatches}) motif reaches the quorum of {demand.quorum_text}. Lower the "
            "quorum or the width, or allow more mismatches."
        ]
    return Result(found, notes, {"motifs found": best.total, "mismatches": demand.mismatches, "quorum": demand.quorum})
