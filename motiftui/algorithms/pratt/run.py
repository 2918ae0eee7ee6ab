"""Pratt: find the most informative pattern, mask its sites, and search again."""

import math
from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.patterns.options import letter_classes
from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.pratt.growth import Growth
from motiftui.algorithms.pratt.pattern import Pattern, information, log10_alternatives, match_chance, matches, spelled
from motiftui.algorithms.pratt.refinement import FLANK, refined
from motiftui.algorithms.pratt.spec import Parameters
from motiftui.model.motif import Matrix, Motif, Result, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.scan import find_sites
from motiftui.stats.tails import log10_binomial_tails


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    search = _Search(sequences, parameters, context)
    unclaimed, motifs = sequences, list[Motif]()
    for number in range(parameters.motifs):
        pattern = search.best(unclaimed, number)
        if pattern is None:
            break
        motif = search.motif(pattern)
        unclaimed = mask_sites(unclaimed, motif.sites)
        motifs = sorted([*motifs, motif], key=lambda each: -each.details["information"])
        context.report.found(motifs)
        bits = motif.details["information"]
        context.report.progress((number + 1) / parameters.motifs, "masking", score=bits, best=motif.matrix)
    notes = []
    if not motifs:
        notes.append(f"No pattern is in {search.quorums[-1]:,} sequences. Lower the quorum, or allow longer gaps.")
    elif all((motif.log10_evalue or 0) > 0 for motif in motifs):
        notes.append("Random sequences would hold patterns as good as these.")
    return Result(motifs, notes, {"quorum": search.quorums[-1], "every pattern extended": search.exhaustive})


class _Search:
    def __init__(self, sequences: SequenceSet, parameters: Parameters, context: Context) -> None:
        self.parameters, self.context = parameters, context
        self.text = StrandText(sequences, parameters.strands == "both")
        self.background = sequences.frequencies(self.text.both_strands)
        self.quorums = parameters.quorums(sequences.shape)
        self.gaps = parameters.gap_limits(sequences.shape)[0] + 1
        classes = letter_classes(parameters.classes, sequences.alphabet, self.text.both_strands)
        singles = [[code] for code in range(sequences.alphabet.size)]
        self.classes = np.array([sum(1 << code for code in codes) for codes in [*singles, *classes]])
        self.exhaustive = True

    def best(self, sequences: SequenceSet, number: int) -> Pattern | None:
        """The first search settles the quorum: that whose most informative pattern is the most significant."""
        parameters, text = self.parameters, StrandText(sequences, self.text.both_strands)

        def tick(share: float, stage: str) -> None:
            self.context.report.progress((number + share) / parameters.motifs, stage)

        growth = Growth(text, self.background, self.quorums, parameters, self.context)
        candidates = growth.candidates(lambda length: tick(0.8 * (1 - 0.7**length), "growing patterns"))
        self.exhaustive &= growth.exhaustive
        winners = []
        for quorum, patterns in candidates.items():
            found = []
            for each in patterns:
                limits = quorum, min(FLANK, self.gaps), parameters.max_width
                pattern, holders = refined(each, text, self.background, self.classes, *limits)
                found.append(
                    (-round(information(pattern, self.background), 9), self._evalue(pattern, holders), pattern)
                )
                tick(0.8, "refining patterns")
            if found:
                _, evalue, pattern = min(found)
                winners.append((evalue, -quorum, pattern))
        if not winners:
            return None
        _, quorum, pattern = min(winners)
        self.quorums = [-quorum]
        return pattern

    def motif(self, pattern: Pattern) -> Motif:
        sequences, rule = self.text.sequences, Rule("pattern", both_strands=self.text.both_strands)
        text = spelled(pattern, sequences.alphabet)
        motif = Motif(text, sequences.alphabet, self._matrix(pattern), self.background, rule=rule)
        sites = find_sites(motif, sequences, self.context)
        holders = len(np.unique(sites["sequence"]))
        details = {"information": round(information(pattern, self.background), 3), "sequences with a site": holders}
        return replace(motif, sites=sites, log10_evalue=self._evalue(pattern, holders), details=details)

    def _evalue(self, pattern: Pattern, holders: int) -> float:
        count = len(self.text.sequences)
        expected = max(match_chance(pattern, self.background) * len(self.text.codes) / count, 1e-300)
        alternatives = log10_alternatives(pattern, len(self.background), self.gaps, self.parameters.flexibility)
        return float(log10_binomial_tails(holders, count, -math.expm1(-expected))) + alternatives

    def _matrix(self, pattern: Pattern) -> Matrix:
        """The matches' letters. A flexible gap has its commonest length, and the background's letters."""
        found = matches(pattern, self.text)
        rows = []
        for at, component in enumerate(pattern):
            if component.least < component.most:
                rows += [self.background] * int(np.bincount(found[:, at] - found[:, at - 1] - 1).argmax())
            for back in range(component.most if component.least == component.most else 0, -1, -1):
                letters = self.text.codes[found[:, at] - back]
                rows.append(np.bincount(letters, minlength=len(self.background)) / len(letters))
        return np.array(rows)
