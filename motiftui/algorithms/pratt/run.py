"""Pratt: find the most informative pattern, mask its sites, and search again."""

import math
from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.notes import Verdict
from motiftui.algorithms.common.patterns.options import parse_classes
from motiftui.algorithms.common.profile import with_sites
from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.pratt.growth import BeamSearch
from motiftui.algorithms.pratt.pattern import (
    Pattern,
    expected_matches,
    find_matches,
    format_prosite,
    information,
    log10_search_space,
)
from motiftui.algorithms.pratt.refinement import FLANK, refine_pattern
from motiftui.algorithms.pratt.spec import Parameters
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif, Result, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.scan import find_sites
from motiftui.stats.tails import log10_binomial_tails


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    search = _Search(sequences, parameters, context)
    masked = sequences
    motifs: list[Motif] = []
    bits_of: dict[Motif, float] = {}
    for number in range(parameters.motifs):
        pattern = search.find_best(masked, number)
        if pattern is None:
            break
        bits = round(information(pattern, search.background), 3)
        motif = search.build_motif(pattern, bits)
        bits_of[motif] = bits
        masked = mask_sites(masked, motif.sites)
        motifs = sorted([*motifs, motif], key=lambda each: -bits_of[each])
        context.report.found(motifs)
        context.report.progress((number + 1) / parameters.motifs, "masking", score=bits, best=motif.matrix)
    notes = []
    if not motifs:
        notes.append(f"No pattern is in {search.quorums[-1]:,} sequences. Lower the quorum, or allow longer gaps.")
    elif all((motif.log10_evalue or 0) > 0 for motif in motifs):
        notes.append(Verdict("No pattern is significant: random sequences would contain patterns as good as these."))
    return Result(motifs, notes, {"quorum": search.quorums[-1], "every pattern extended": search.exhaustive})


class _Search:
    def __init__(self, sequences: SequenceSet, parameters: Parameters, context: Context) -> None:
        self.parameters, self.context = parameters, context
        self.text = StrandText(sequences, parameters.strands == "both")
        self.background = sequences.frequencies(self.text.both_strands)
        self.quorums = parameters.quorums(sequences.shape)
        self.gaps = parameters.gap_limits(sequences.shape)[0] + 1
        classes = parse_classes(parameters.classes, sequences.alphabet, self.text.both_strands)
        singles = [[code] for code in range(sequences.alphabet.size)]
        self.classes = np.array([sum(1 << code for code in codes) for codes in [*singles, *classes]])
        self.exhaustive = True

    def find_best(self, sequences: SequenceSet, number: int) -> Pattern | None:
        """The first search settles the quorum: that whose most informative pattern is the most significant."""
        parameters, text = self.parameters, StrandText(sequences, self.text.both_strands)

        def report_progress(share: float, stage: str) -> None:
            self.context.report.progress((number + share) / parameters.motifs, stage)

        beam_search = BeamSearch(text, self.background, self.quorums, parameters, self.context)
        candidates = beam_search.find_candidates(
            lambda length: report_progress(0.8 * (1 - 0.7**length), "growing patterns")
        )
        self.exhaustive &= beam_search.exhaustive
        winners = []
        for quorum, patterns in candidates.items():
            found = []
            for each in patterns:
                limits = quorum, min(FLANK, self.gaps), parameters.max_width
                pattern, support = refine_pattern(each, text, self.background, self.classes, *limits)
                bits = round(information(pattern, self.background), 9)
                found.append((-bits, self._log10_evalue(pattern, support), pattern))
                report_progress(0.8, "refining patterns")
            if found:
                _, log10_evalue, pattern = min(found)
                winners.append((log10_evalue, -quorum, pattern))
        if not winners:
            return None
        _, quorum, pattern = min(winners)
        self.quorums = [-quorum]
        return pattern

    def build_motif(self, pattern: Pattern, bits: float) -> Motif:
        sequences, rule = self.text.sequences, Rule("pattern", both_strands=self.text.both_strands)
        text = format_prosite(pattern, sequences.alphabet)
        motif = Motif(text, sequences.alphabet, self._build_matrix(pattern), self.background, rule=rule)
        sites = find_sites(motif, sequences, self.context)
        support = len(np.unique(sites["sequence"]))
        log10_evalue = self._log10_evalue(pattern, support)
        return with_sites(replace(motif, log10_evalue=log10_evalue, details={"information": bits}), sites)

    def _log10_evalue(self, pattern: Pattern, support: int) -> float:
        """log10 of P(Binomial(sequences, 1 - exp(-expected matches in one)) >= support) times the patterns tried."""
        count = len(self.text.sequences)
        expected = max(expected_matches(pattern, self.background) * len(self.text.codes) / count, 1e-300)
        search_space = log10_search_space(pattern, len(self.background), self.gaps, self.parameters.flexibility)
        return float(log10_binomial_tails(support, count, -math.expm1(-expected))) + search_space

    def _build_matrix(self, pattern: Pattern) -> ProbabilityMatrix:
        """The matches' letters. A flexible gap has its commonest length, and the background's letters."""
        found = find_matches(pattern, self.text)
        rows = []
        for index, component in enumerate(pattern):
            if component.least < component.most:
                rows += [self.background] * int(np.bincount(found[:, index] - found[:, index - 1] - 1).argmax())
            fixed_gap = component.most if component.least == component.most else 0
            for back in range(fixed_gap, -1, -1):
                letters = self.text.codes[found[:, index] - back]
                rows.append(np.bincount(letters, minlength=len(self.background)) / len(letters))
        return ProbabilityMatrix(np.array(rows))
