"""The parameters of `projection`."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.options import Force, Motifs, Quorum, Strands
from motiftui.algorithms.common.words.options import MAX_WORD_WIDTH, WordWidth, chance_cautions, check_word
from motiftui.algorithms.projection.plan import (
    MAX_BUCKETS,
    SAMPLE_SEQUENCES,
    SAMPLE_WINDOWS,
    Plan,
    bucket_threshold,
    chance_buckets,
    enrichment_probability,
    projection_size,
    trial_count,
)
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.alphabet import PROTEIN
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option
from motiftui.stats.chance import log10_chance_motifs, windows_per_sequence

LOG10_STOP_EVALUE = -2.0  # log10 of an E-value

_SECONDS_PER_WINDOW = 1.3e-9  # in one pass of refinement
_SECONDS_PER_HASH = 1e-7  # with the scoring of a trial's words
_SECONDS_PER_TRIAL = 1e-3


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "A long, subtle motif that occurs about once in every sequence"
    method = (
        "Motifs were found by random projection, with buckets refined by expectation maximisation and then "
        "combinatorially (Buhler and Tompa 2002)."
    )
    score_label = "-log10 E-value"

    width: WordWidth = 15
    mismatches: Annotated[
        int | None,
        Option(
            "The maximum number of mismatches between a site and the motif.",
            0,
            MAX_WORD_WIDTH,
            "the most at which chance motifs stay rare",
        ),
    ] = None
    quorum: Quorum = "100%"
    strands: Strands = None
    motifs: Motifs = 1
    projection_size: Annotated[
        int | None,
        Option(
            "The number of positions hashed in each projection (k).",
            1,
            MAX_WORD_WIDTH,
            "chosen from the data",
            advanced=True,
        ),
    ] = None
    bucket_threshold: Annotated[
        int | None,
        Option("Refine only buckets with this many sequences (s).", 1, empty="chosen from the data", advanced=True),
    ] = None
    trials: Annotated[
        int | None,
        Option("The maximum number of random projections.", 1, 10**12, "enough for the confidence", advanced=True),
    ] = None
    confidence: Annotated[
        float,
        Option(
            "The probability that at least one trial puts the motif's sites in one bucket.",
            0.01,
            0.999999,
            advanced=True,
        ),
    ] = 0.95
    iterations: Annotated[int, Option("EM iterations for each bucket.", 0, 100, advanced=True)] = 3
    force: Force = False

    def plan(self, shape: Shape) -> Plan:
        quorum = quorum_count(self.quorum, shape.count)
        mismatches = self._default_mismatches(shape, quorum) if self.mismatches is None else self.mismatches
        check_word(self.width, mismatches, shape)
        letters, per_sequence = shape.alphabet.size, self._windows_each(shape)
        size = self.projection_size or projection_size(self.width, mismatches, letters, per_sequence * shape.count)
        if size > self.width - mismatches:
            raise ParameterError("projection_size", f"must be at most width - mismatches, {self.width - mismatches}")
        threshold = self.bucket_threshold or bucket_threshold(float(letters) ** size, quorum, shape.count, per_sequence)
        if threshold > quorum:
            raise ParameterError("bucket_threshold", f"must be at most the quorum, {quorum:,}")
        enrichment = enrichment_probability(self.width, mismatches, size, threshold, quorum)
        trials = self.trials or trial_count(enrichment, self.confidence)
        return Plan(self.width, mismatches, quorum, size, threshold, trials)

    def _default_mismatches(self, shape: Shape, quorum: int) -> int:
        most = self.width // (2 if shape.alphabet == PROTEIN else 3)
        for mismatches in range(most, 0, -1):
            if log10_chance_motifs(shape, self.width, mismatches, quorum, self.strands == "both") < LOG10_STOP_EVALUE:
                return mismatches
        return 0

    def _windows_each(self, shape: Shape) -> float:
        return windows_per_sequence(shape, self.width, self.strands == "both")

    def check(self, shape: Shape) -> None:
        if shape.count < 2:
            raise InputError(
                "PROJECTION needs at least two sequences. For repeats within one, use speller with --count occurrences."
            )
        self.plan(shape)

    def estimate(self, shape: Shape) -> Estimate:
        """Of all the trials; a search that finds its motif stops sooner."""
        plan, per_sequence = self.plan(shape), self._windows_each(shape)
        windows = per_sequence * shape.count
        buckets = chance_buckets(float(shape.alphabet.size) ** plan.size, plan.threshold, shape.count, per_sequence)
        sample = min(windows, max(SAMPLE_WINDOWS, SAMPLE_SEQUENCES * per_sequence))
        refining = (min(buckets, MAX_BUCKETS) + 10) * (self.iterations + 2) * sample * _SECONDS_PER_WINDOW
        seconds = plan.trials * (_SECONDS_PER_TRIAL + windows * _SECONDS_PER_HASH + refining)
        advice = "Lower the mismatches or the trials, or raise the quorum"
        return Estimate(seconds, windows * (3 * self.width + 60), advice)

    def cautions(self, shape: Shape) -> list[str]:
        plan = self.plan(shape)
        return chance_cautions(shape, plan.width, plan.mismatches, plan.quorum, self.strands == "both")
