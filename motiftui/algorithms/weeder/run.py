"""Weeder: spell each width under the prefix rule, then rank all widths together."""

import dataclasses
from itertools import islice

import numpy as np

from motiftui.algorithms.common.suffix_tree.query import Demand
from motiftui.algorithms.common.suffix_tree.scoring import SupportScorer
from motiftui.algorithms.common.suffix_tree.spelling import spelled_words
from motiftui.algorithms.common.words.ranking import BestWords
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.variants import distinct_leaders
from motiftui.algorithms.common.words.windows import Words, WordWindows
from motiftui.algorithms.weeder.spec import Parameters
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.significance import LOG10_SIGNIFICANT

_KEPT = 3000  # words of each width; a strong motif fills thousands of places with its variants


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    search = _Search(sequences, parameters, context)
    motifs: list[Motif] = []
    for index in range(len(search.demands)):
        motifs = search.spell(index)
    demands, widths = search.demands, [demand.width for demand in search.demands]
    notes = []
    if not motifs:
        notes.append(f"No word reaches the quorum of {demands[0].quorum_text}. Lower it, or raise the error ratio.")
    elif motifs[0].log10_evalue is not None and motifs[0].log10_evalue > LOG10_SIGNIFICANT:
        notes.append("No word stands out from the background: chance alone could give ones as good as these.")
    details = {
        "widths": f"{widths[0]} to {widths[-1]}" if len(widths) > 1 else str(widths[0]),
        "quorum": demands[0].quorum,
        "first quorum": demands[0].first_quorum,
        "quorum counts": "occurrences" if demands[0].occurrences else "sequences",
        "words ranked": sum(best.total for best in search.finished),
    }
    return Result(motifs, notes, details)


class _Search:
    def __init__(self, sequences: SequenceSet, parameters: Parameters, context: Context) -> None:
        self.sequences, self.context, self.most = sequences, context, parameters.motifs
        self.both_strands = parameters.strands == "both"
        self.demands = parameters.demands(sequences.shape)
        self.finished: list[BestWords] = []
        seconds = np.cumsum([0, *(each.estimate(sequences.shape, self.both_strands).seconds for each in self.demands)])
        self._marks = (seconds / seconds[-1]).tolist()
        self._described: dict[bytes, Motif] = {}
        self._fraction = 0.0

    def spell(self, index: int) -> list[Motif]:
        """Search one more width. Returns the best motifs so far."""
        demand, report = self.demands[index], self.context.report
        stage = f"width {demand.width}"

        def progress(done: float) -> None:
            self._fraction = self._marks[index] + done * (self._marks[index + 1] - self._marks[index])
            report.progress(self._fraction, stage)

        def publish(best: BestWords) -> list[Motif]:
            leaders = distinct_leaders([each.ranked() for each in [*self.finished, best]], self.both_strands)
            motifs = []
            for group, word, evalue in islice(leaders, self.most):
                if word.tobytes() not in self._described:
                    own = windows if group == index else WordWindows(self.sequences, len(word), self.both_strands)
                    motif = _motif(word, own, self.demands[group])
                    self._described[word.tobytes()] = dataclasses.replace(motif, log10_evalue=evalue)
                motifs.append(self._described[word.tobytes()])
            if motifs:
                report.found(motifs)
                report.progress(self._fraction, stage, score=-(motifs[0].log10_evalue or 0), best=motifs[0].matrix)
            return motifs

        progress(0)
        windows = WordWindows(self.sequences, demand.width, self.both_strands)
        scorer = SupportScorer(windows, demand.mismatches, occurrences=demand.occurrences)
        best = spelled_words(demand, max(_KEPT, 100 * self.most), scorer, self.context, progress, publish)
        motifs = publish(best)
        self.finished.append(best)
        return motifs


def _motif(word: Words, windows: WordWindows, demand: Demand) -> Motif:
    """With the fewest mismatches that meet the quorum and lose no significance, since more would only add noise."""
    choices = []
    for mismatches in range(demand.mismatches + 1):
        [motif] = WordScorer(windows, mismatches, occurrences=demand.occurrences).motifs(word[None], "all")
        if (len(motif.sites) if demand.occurrences else motif.details["sequences with a site"]) >= demand.quorum:
            details = {"mismatches": mismatches, "sequences with a site": motif.details["sequences with a site"]}
            choices.append(dataclasses.replace(motif, details=details))
    return min(choices, key=lambda motif: motif.log10_evalue or 0)
