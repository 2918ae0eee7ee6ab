"""What one round's motifs are fitted against and tested against: real controls, or else shuffles and a background."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.seeds import Weights
from motiftui.algorithms.discover.bayesian.evidence import BackgroundTest
from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.starts import affords_all_starts
from motiftui.algorithms.discover.bayesian.variational import Fit, Posterior, fit_step
from motiftui.algorithms.discover.controls.evidence import ControlTest
from motiftui.algorithms.discover.discriminative.contrast import Candidate, Contrast
from motiftui.algorithms.discover.positions import ANYWHERE, Region, list_regions
from motiftui.algorithms.discover.sets import SearchSets
from motiftui.algorithms.discover.settings import SHARED
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.stats.composition import count_windows
from motiftui.stats.nulls.shuffle import shuffle_sequences


@dataclass(frozen=True)
class Comparison:
    sets: SearchSets
    both_strands: bool
    widths: range
    use_known: bool
    rng: np.random.Generator
    context: Context
    _contrasts: dict[Region, Contrast] = field(default_factory=dict)
    _control_tests: dict[Region, ControlTest] = field(default_factory=dict)

    def contrast(self, region: Region) -> Contrast:
        if region in self._contrasts:
            return self._contrasts[region]
        sets, stage = self.sets, staged(self.context, "", 0.1, 0.45)
        targets = region.crop(sets.targets)
        if sets.controls is None:
            controls, control_weights = self.shuffle(targets, sets.weights, SHARED.control_letters)
            weights = sets.weights, control_weights
        else:
            controls = region.crop(sets.controls)
            target_weights, control_weights = self.control_test(region).balance()
            weights = target_weights * sets.weights, control_weights
        background = sets.targets.frequencies(self.both_strands)
        self._contrasts[region] = Contrast(
            targets, controls, *weights, background, self.both_strands, self.widths, stage
        )
        return self._contrasts[region]

    def shuffle(self, targets: SequenceSet, weights: Weights, letters: int) -> tuple[SequenceSet, Weights]:
        copies = int(np.clip(round(letters / len(targets.codes)), 1, SHARED.max_shuffles))
        k = 3 if targets.shape.mean_length >= SHARED.min_length_for_triplets else None
        shuffles = shuffle_sequences(
            targets, self.draw_seed(), k if targets.alphabet.nucleic else None, copies, 3 if self.sets.coding else 1
        )
        return shuffles, np.tile(weights, copies)

    def weigh_candidate(self, candidate: Candidate, region: Region) -> tuple[float, Region]:
        """Its evidence, and where its sites gather."""
        if self.sets.controls is not None:
            return self._weigh_against_controls(candidate)
        start = Posterior.point_mass(candidate.matrix, "word counts", self.priors.regions.index(region))
        fit = fit_step(self.priors, fit_step(self.priors, start).next_posterior)
        return self.weigh_fit(fit), self.priors.regions[fit.posterior.region]

    def weigh_fit(self, fit: Fit) -> float:
        posterior = fit.posterior
        region = self.priors.regions[posterior.region]
        if self.sets.controls is None:
            return self.weigh_against_background(fit)
        test = self.control_test(region)
        if posterior.is_point_mass:
            return test.weigh_fixed([posterior.matrix], np.array([posterior.penalty])) + self._log_prior(region)
        return test.weigh(posterior.matrix, self.widths[-1]) + self._log_prior(region)

    def weigh_against_background(self, fit: Fit) -> float:
        return self._background_test.weigh(fit) + self._log_prior()

    def confirm(self, motif: Motif, background_evidence: float) -> float:
        """The evidence for a motif that was chosen against the background, which so has paid for the search.

        Real controls need then only show that they lack it: the E-value is the greater of the background's, and of
        the cross-validated p-value times the number of such motifs that the targets have room for.
        """
        room = max(len(self.sets.targets.codes) / (motif.width * len(motif.sites)), 1)
        control_evidence = self.control_test(ANYWHERE).weigh_held_out(motif) - math.log(room)
        return min(background_evidence, control_evidence) + math.log(SHARED.confirmed_share)

    def draw_seed(self) -> int:
        return int(self.rng.integers(2**32))

    def control_test(self, region: Region) -> ControlTest:
        assert self.sets.controls is not None
        if region not in self._control_tests:
            cropped = region.crop(self.sets.targets), region.crop(self.sets.controls)
            windows = self._count_windows_before_motifs(region)
            self._control_tests[region] = ControlTest(*cropped, self.both_strands, self.context, windows)
        return self._control_tests[region]

    @property
    def tries_known(self) -> bool:
        return self.use_known and affords_all_starts(self.sets.targets)

    @property
    def may_confirm(self) -> bool:
        """Whether the targets are so few that their test against real controls may be unable to pay for a search."""
        return self.sets.controls is not None and affords_all_starts(self.sets.targets)

    @cached_property
    def priors(self) -> Priors:
        return Priors(self.sets.targets, self.both_strands, self.widths)

    def _count_windows_before_motifs(self, region: Region) -> NDArray[np.int32] | None:
        if not (sets := self.sets.before_motifs):
            return None
        assert sets.controls is not None
        return np.vstack([count_windows(region.crop(each)) for each in (sets.targets, sets.controls)])

    def _weigh_against_controls(self, candidate: Candidate) -> tuple[float, Region]:
        return max(
            (self.control_test(region).weigh(candidate.matrix, self.widths[-1]) + self._log_prior(region), region)
            for region in list_regions(self.sets.targets)
        )

    def _log_prior(self, region: Region | None = None) -> float:
        """Known motifs and new ones each have half of the prior. A region is given for a test against controls."""
        share = 1.0
        if region is not None:
            share = list_regions(self.sets.targets)[region] * (1 - SHARED.confirmed_share if self.may_confirm else 1)
        return math.log(share / 2 if self.tries_known else share)

    @cached_property
    def _background_test(self) -> BackgroundTest:
        return BackgroundTest(self.priors, self.sets.coding, self.rng)
