"""Sagot's speller."""

from motiftui.algorithms.common.suffix_tree.scoring import SupportScorer
from motiftui.algorithms.common.suffix_tree.spelling import spell_words
from motiftui.algorithms.common.words.near_copies import refuse_near_copies
from motiftui.algorithms.common.words.options import MAX_SITES, listing_limit, listing_notes
from motiftui.algorithms.common.words.ranking import KEPT_ON_CANCEL, BestWords
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.speller.spec import Parameters
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    query = parameters.query(sequences.shape)
    context.report.progress(0, "building the suffix tree")
    windows = WordWindows(sequences, query.width, parameters.strands == "both")
    if not (parameters.force or query.occurrences):
        refuse_near_copies(windows, query.mismatches, query.quorum)
    scorer = SupportScorer(windows, query.mismatches, occurrences=query.occurrences)
    fraction = 0.0

    def build_motifs(best: BestWords, limit: int, reporting: Context | None = None) -> list[Motif]:
        return scorer.motifs(best.rank()[0][:limit], "all" if query.occurrences else "best", MAX_SITES, reporting)

    def progress(done: float) -> None:
        nonlocal fraction
        fraction = done
        context.report.progress(fraction, "spelling")

    def publish(best: BestWords) -> None:
        found = build_motifs(best, KEPT_ON_CANCEL)
        context.report.found(found)
        context.report.progress(fraction, "spelling", score=-best.rank()[1][0], best=found[0].matrix)

    best = spell_words(query, listing_limit(parameters.motifs), scorer, context, progress, publish)
    found = build_motifs(best, best.limit, context)
    notes = listing_notes(best.total, len(found), parameters.motifs)
    if not found:
        notes = [
            f"No ({query.width},{query.mismatches}) motif reaches the quorum of {query.quorum_text}. Lower the "
            "quorum or the width, or allow more mismatches."
        ]
    return Result(found, notes, {"motifs found": best.total, "mismatches": query.mismatches, "quorum": query.quorum})
