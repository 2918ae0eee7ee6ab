"""Weeder: spell each width under the prefix rule, then rank all widths together."""

import dataclasses
from itertools import islice

import numpy as np

from motiftui.algorithms.common.notes import Verdict
from motiftui.algorithms.common.profile import with_sites
from motiftui.algorithms.common.suffix_tree.query import WordQuery
from motiftui.algorithms.common.suffix_tree.scoring import SupportScorer
from motiftui.algorithms.common.suffix_tree.spelling import spell_words
from motiftui.algorithms.common.words.ranking import BestWords
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.variants import select_nonredundant
from motiftui.algorithms.common.words.windows import Words, WordWindows
from motiftui.algorithms.weeder.spec import Parameters
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.significance import LOG10_SIGNIFICANT

_WORDS_PER_WIDTH = 3000  # words of each width; a strong motif fills thousands of places with its variants


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    search = _Search(sequences, parameters, context)
    motifs: list[Motif] = []
    for index in range(len(search.queries)):
        motifs = search.spell(index)
    queries, widths = search.queries, [query.width for query in search.queries]
    notes = []
    if not motifs:
        notes.append(f"No word reaches the quorum of {queries[0].quorum_text}. Lower it, or raise the error ratio.")
    elif motifs[0].log10_evalue is not None and motifs[0].log10_evalue > LOG10_SIGNIFICANT:
        notes.append(Verdict("No word stands out from the background: chance alone could give ones as good as these."))
    details = {
        "widths": f"{widths[0]} to {widths[-1]}" if len(widths) > 1 else str(widths[0]),
        "quorum": queries[0].quorum,
        "first quorum": queries[0].first_quorum,
        "quorum counts": "occurrences" if queries[0].occurrences else "sequences",
        "words ranked": sum(best.total for best in search.finished),
    }
    return Result(motifs, notes, details)


class _Search:
    def __init__(self, sequences: SequenceSet, parameters: Parameters, context: Context) -> None:
        self.sequences, self.context, self.max_motifs = sequences, context, parameters.motifs
        self.both_strands = parameters.strands == "both"
        self.queries = parameters.queries(sequences.shape)
        self.finished: list[BestWords] = []
        seconds = np.cumsum([0, *(each.estimate(sequences.shape, self.both_strands).seconds for each in self.queries)])
        self._stage_bounds = (seconds / seconds[-1]).tolist()
        self._motif_cache: dict[bytes, Motif] = {}
        self._fraction = 0.0

    def spell(self, index: int) -> list[Motif]:
        """Search one more width. Returns the best motifs so far."""
        query, report = self.queries[index], self.context.report
        stage = f"width {query.width}"

        def progress(done: float) -> None:
            self._fraction = self._stage_bounds[index] + done * (
                self._stage_bounds[index + 1] - self._stage_bounds[index]
            )
            report.progress(self._fraction, stage)

        def publish(best: BestWords) -> list[Motif]:
            leaders = select_nonredundant([each.rank() for each in [*self.finished, best]], self.both_strands)
            motifs = []
            for group, word, evalue in islice(leaders, self.max_motifs):
                if word.tobytes() not in self._motif_cache:
                    own = windows if group == index else WordWindows(self.sequences, len(word), self.both_strands)
                    motif = _build_motif(word, own, self.queries[group])
                    self._motif_cache[word.tobytes()] = dataclasses.replace(motif, log10_evalue=evalue)
                motifs.append(self._motif_cache[word.tobytes()])
            if motifs:
                report.found(motifs)
                report.progress(self._fraction, stage, score=-(motifs[0].log10_evalue or 0), best=motifs[0].matrix)
            return motifs

        progress(0)
        windows = WordWindows(self.sequences, query.width, self.both_strands)
        scorer = SupportScorer(windows, query.mismatches, occurrences=query.occurrences)
        best = spell_words(query, max(_WORDS_PER_WIDTH, 100 * self.max_motifs), scorer, self.context, progress, publish)
        motifs = publish(best)
        self.finished.append(best)
        return motifs


def _build_motif(word: Words, windows: WordWindows, query: WordQuery) -> Motif:
    """With the fewest mismatches that meet the quorum and lose no significance, since more would only add noise."""
    choices = []
    for mismatches in range(query.mismatches + 1):
        [motif] = WordScorer(windows, mismatches, occurrences=query.occurrences).motifs(word[None], "all")
        support = len(motif.sites) if query.occurrences else len(np.unique(motif.sites["sequence"]))
        if support >= query.quorum:
            choices.append(with_sites(dataclasses.replace(motif, details={"mismatches": mismatches}), motif.sites))
    return min(choices, key=lambda motif: motif.log10_evalue or 0)
