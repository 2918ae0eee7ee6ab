"""One round: the best motif that is left in the sets, and the evidence for it.

The quick search fits the matrix that best tells the targets from controls. Unless its evidence is beyond doubt, the
thorough search tries many more starts on the likelihood itself. One test judges both, on all the sequences; it allows
for every motif that could have been tried, so looking twice costs nothing.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from motiftui.algorithms.common.profile import profile_motif
from motiftui.algorithms.discover.bayesian.evidence import BackgroundTest
from motiftui.algorithms.discover.bayesian.fit import find_finalists, select_sites
from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.starts import KNOWN, affords_all_starts
from motiftui.algorithms.discover.bayesian.subtle import find_subtle_word
from motiftui.algorithms.discover.bayesian.variational import Fit, Posterior, fit_step
from motiftui.algorithms.discover.blends import are_one, exclude_other_parts, find_parts
from motiftui.algorithms.discover.controls.evidence import ControlTest
from motiftui.algorithms.discover.discriminative.contrast import Candidate, Contrast
from motiftui.algorithms.discover.discriminative.fit import (
    add_flanks,
    choose_rule,
    choose_shape,
    make_motif,
    refine_seeds,
)
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.algorithms.discover.discriminative.strands import keeps_to_one_strand
from motiftui.algorithms.discover.pieces import locate_sites
from motiftui.algorithms.discover.positions import ANYWHERE, Region, list_regions
from motiftui.algorithms.discover.ranking import is_duplicate
from motiftui.algorithms.discover.seeds import Seed, Weights, find_seeds
from motiftui.algorithms.discover.sets import SearchSets
from motiftui.algorithms.discover.settings import SHARED
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, site_counts
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.scanning.masks import mask_sites
from motiftui.stats.priors import Prior
from motiftui.stats.shuffle import shuffle_sequences
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.similarity import align


class Finding(NamedTuple):
    motif: Motif  # with its rule, but no sites
    evidence: float  # nats
    separation: float = (
        0.0  # the objective of the quick search: how much of the difference between the sets it explains
    )

    @property
    def log10_evalue(self) -> float:
        return -self.evidence / math.log(10)

    @property
    def is_significant(self) -> bool:
        return self.log10_evalue < LOG10_SIGNIFICANT

    @property
    def is_beyond_doubt(self) -> bool:
        """A matrix that separates the sets only a little owes much of its shape to chance, whatever its evidence."""
        return self.evidence >= SHARED.clear_evidence and self.separation >= SHARED.clear_separation


@dataclass(frozen=True)
class Round:
    sets: SearchSets
    both_strands: bool
    widths: range
    use_known: bool
    rng: np.random.Generator
    context: Context
    _contrasts: dict[Region, Contrast] = field(default_factory=dict)
    _control_tests: dict[Region, ControlTest] = field(default_factory=dict)

    def search_quickly(self) -> Finding | None:
        """None if no word is enriched."""
        seeds = {region: self._find_seeds(region) for region in list_regions(self.sets.targets)}
        region = max(seeds, key=lambda region: seeds[region][0].z_score if seeds[region] else 0)
        if not seeds[region]:
            return None
        contrast = self._contrast(region)
        # A common motif is as plain in a sample, on which it is fitted; its evidence is still that of all.
        spare = (
            (seeds[region][0].z_score / SHARED.fitted_z_score) ** 2,
            len(contrast.targets.codes) / SHARED.min_fitted_letters,
        )
        contrast = contrast.thin(max(int(min(spare)), 1))
        candidate, *others = refine_seeds(contrast, [seed.matrix for seed in seeds[region]])
        if self.sets.controls is not None and others:  # what is left of their dull differences can lead the objective
            test = self._control_test(region)
            evidences = np.array([test.weigh(each.matrix, self.widths[-1]) for each in (candidate, *others)])
            evidences[0] += SHARED.runner_up_margin * abs(evidences[0])
            candidate, others = [candidate, *others][evidences.argmax()], []
        # Once the motif is known, the sites outside the region may be worth their noise.
        if region != ANYWHERE and self._contrast(ANYWHERE).evaluate(candidate.matrix).objective > candidate.objective:
            contrast = self._contrast(ANYWHERE)
            candidate = refine_seeds(contrast, [candidate.matrix])[0]
        finding = self._finish(contrast, candidate, region)
        for other in others[:2]:  # a genome's common words can separate the sets best, and yet be no evidence
            if not finding.is_significant and other.objective > SHARED.chance_separation:
                runner_up = self._finish(self._contrast(region), other, region)
                finding = runner_up if runner_up.is_significant else finding
        return finding

    def search_thoroughly(self, quick: Finding | None) -> Finding | None:
        """The better of the quick search's finding and this one's."""
        stage = staged(self.context, "", 0.5, 0.95)
        starts = [Posterior.point_mass(quick.motif.matrix, "word counts")] if quick else []
        fits = find_finalists(self._priors, starts, self.tries_known, self._draw_seed(), stage)
        if not fits:
            return quick
        weighed = sorted(((fit, self._weigh_fit(fit)) for fit in fits), key=lambda pair: -pair[1])
        if quick and quick.evidence > weighed[0][1] + (
            -SHARED.spacer_margin if quick.motif.gap else SHARED.quick_margin
        ):
            return quick
        if quick and quick.separation > SHARED.chance_separation and weighed[0][1] < 0:
            return quick  # the background explains it, and it hides whatever else there is until it is masked
        fit, evidence = self._prefer_new(weighed)
        motif = self._make_motif(fit)
        if (
            motif.seeded
            and quick
            and quick.is_significant
            and is_duplicate(motif.matrix, [quick.motif], self.both_strands)
        ):
            return quick
        return Finding(motif, evidence, self._contrast(ANYWHERE).evaluate(motif.matrix).objective)

    def search_subtle_word(self) -> Finding | None:
        if self.sets.controls is not None or not affords_all_starts(self.sets.targets):
            return None
        stage = staged(self.context, "annealing words", 0.95, 1, plotted=False)
        motif = find_subtle_word(self._priors, self.rng, stage)
        return Finding(motif, -(motif.log10_evalue or 0) * math.log(10)) if motif else None

    def part(self, finding: Finding) -> list[Finding]:
        """The finding, unless it is a chimera; and any motifs blended in it, each fitted with the others masked."""
        contrast = self._contrast(ANYWHERE)
        blend = find_parts(contrast, finding.motif) if finding.is_significant and not finding.motif.gap else None
        if not blend:
            return [finding]
        parts: list[Finding] = []
        for part in blend.parts:
            own = finding if part is blend.same else self._without(part.others)._refit(part.matrix)
            others = (each.matrix for each in blend.parts if each is not part)
            has_drifted = own is not finding and any(are_one(own.motif.matrix, each, contrast) for each in others)
            if own.is_significant and not has_drifted:
                parts.append(own._replace(motif=exclude_other_parts(own.motif, part, contrast)))
        if len(parts) < 2:
            return [finding]
        if not (blend.is_chimera or blend.same):
            details = {**finding.motif.details, "blend of": " and ".join(each.motif.consensus for each in parts)}
            parts.insert(0, finding._replace(motif=replace(finding.motif, details=details)))
        return parts

    def _without(self, sites: Sites) -> "Round":
        sets = replace(self.sets, targets=mask_sites(self.sets.targets, sites))
        return Round(sets, self.both_strands, self.widths, self.use_known, self.rng, Context(self.context.threads))

    def _refit(self, matrix: ProbabilityMatrix) -> Finding:
        contrast = self._contrast(ANYWHERE)
        for _ in range(SETTINGS.steps_after_split):
            (candidate,) = contrast.refine([matrix])
            matrix = candidate.next_matrix
        return self._finish(contrast, candidate, ANYWHERE, reshape=False)

    def keeps_to_one_strand(self, motif: Motif) -> bool:
        return keeps_to_one_strand(motif, self._contrast(ANYWHERE))

    def _find_seeds(self, region: Region) -> list[Seed]:
        contrast = self._contrast(region)
        stage = staged(self.context, "counting words", 0, 0.1) if region == ANYWHERE else Context(self.context.threads)
        sets, weights = (contrast.targets, contrast.controls), (contrast.target_weights, contrast.control_weights)
        return find_seeds(*sets, self.both_strands, self.widths[-1], SHARED.seeds, stage, weights)

    def _contrast(self, region: Region) -> Contrast:
        if region in self._contrasts:
            return self._contrasts[region]
        sets, stage = self.sets, staged(self.context, "", 0.1, 0.45)
        targets = region.crop(sets.targets)
        if sets.controls is None:
            controls, control_weights = self._shuffle(targets, sets.weights, SHARED.control_letters)
            weights = sets.weights, control_weights
        else:
            controls = region.crop(sets.controls)
            target_weights, control_weights = self._control_test(region).balance()
            weights = target_weights * sets.weights, control_weights
        background = sets.targets.frequencies(self.both_strands)
        self._contrasts[region] = Contrast(
            targets, controls, *weights, background, self.both_strands, self.widths, stage
        )
        return self._contrasts[region]

    def _finish(self, contrast: Contrast, plain: Candidate, region: Region, reshape: bool = True) -> Finding:
        candidate = choose_shape(contrast, plain) if reshape else plain
        evidence, region = self._weigh_candidate(plain if candidate.gap else candidate, region)
        separation = candidate.objective
        self.context.report.progress(0.5, "fitting the weights")
        precision = SHARED.control_precision
        if self.sets.controls is None:
            precision = SHARED.shuffle_precision
            controls, weights = self._shuffle(contrast.targets, contrast.target_weights, SHARED.final_control_letters)
            contrast = replace(contrast, controls=controls, control_weights=weights)
        elif not self.both_strands and not candidate.gap and contrast.targets.shape.mean_length >= 2 * self.widths[-1]:
            # On RNA, the letters around a site decide whether it is open to binding, so composition is part of it.
            contrast = contrast.unweighted()
            candidate, precision = add_flanks(contrast, candidate), SHARED.context_precision
        motif = make_motif(contrast, candidate, precision)
        motif = replace(motif, details={"sites gather": str(region)})
        return Finding(motif, evidence, separation)

    def _prefer_new(self, weighed: list[tuple[Fit, float]]) -> tuple[Fit, float]:
        """The first, unless a known motif led to it and the same motif is firmly there without that help."""
        best = weighed[0][0].posterior.matrix
        for fit, evidence in weighed:
            is_alike = align(fit.posterior.matrix, best, self.both_strands).similarity >= SHARED.duplicate_similarity
            if is_alike and evidence > SHARED.firm_evidence and not fit.posterior.source.startswith(KNOWN):
                return fit, evidence
        return weighed[0]

    def _shuffle(self, targets: SequenceSet, weights: Weights, letters: int) -> tuple[SequenceSet, Weights]:
        copies = int(np.clip(round(letters / len(targets.codes)), 1, SHARED.max_shuffles))
        k = 3 if targets.shape.mean_length >= SHARED.min_length_for_triplets else None
        shuffles = shuffle_sequences(
            targets, self._draw_seed(), k if targets.alphabet.nucleic else None, copies, 3 if self.sets.coding else 1
        )
        return shuffles, np.tile(weights, copies)

    def _weigh_candidate(self, candidate: Candidate, region: Region) -> tuple[float, Region]:
        """Its evidence, and where its sites gather."""
        if self.sets.controls is not None:
            return self._weigh_against_controls(candidate)
        start = Posterior.point_mass(candidate.matrix, "word counts", self._priors.regions.index(region))
        fit = fit_step(self._priors, fit_step(self._priors, start).next_posterior)
        return self._weigh_fit(fit), self._priors.regions[fit.posterior.region]

    def _weigh_against_controls(self, candidate: Candidate) -> tuple[float, Region]:
        return max(
            (self._control_test(region).weigh(candidate.matrix, self.widths[-1]) + self._log_prior(region), region)
            for region in list_regions(self.sets.targets)
        )

    def _weigh_fit(self, fit: Fit) -> float:
        posterior = fit.posterior
        region = self._priors.regions[posterior.region]
        if self.sets.controls is None:
            return self._background_test.weigh(fit) + self._log_prior()
        test = self._control_test(region)
        if posterior.is_point_mass:
            return test.weigh_fixed([posterior.matrix], np.array([posterior.penalty])) + self._log_prior(region)
        return test.weigh(posterior.matrix, self.widths[-1]) + self._log_prior(region)

    def _log_prior(self, region: Region | None = None) -> float:
        """Known motifs and new ones each have half of the prior."""
        share = 1.0 if region is None else list_regions(self.sets.targets)[region]
        return math.log(share / 2 if self.tries_known else share)

    def _make_motif(self, fit: Fit) -> Motif:
        """The matrix is that of the sites in this set, even where a known motif pointed to them."""
        targets, posterior = self.sets.targets, fit.posterior
        chosen, width = select_sites(fit), len(posterior.matrix)
        forward, reverse = fit.site_probabilities[chosen].T
        sites = locate_sites(targets, fit.starts[chosen], width, np.where(forward >= reverse, 1, -1))
        matrix = Prior(targets.alphabet, self._priors.background).matrix(site_counts(targets, sites, width))
        motif = profile_motif(targets, sites, width, self.both_strands, "anr", matrix=matrix, context=self.context)
        if self.sets.controls is not None:  # the likelihood knows nothing of them
            motif = replace(motif, rule=choose_rule(self._contrast(ANYWHERE), motif))
        details = {"started from": posterior.source, "sites gather": str(self._priors.regions[posterior.region])}
        return replace(motif, details=details, seeded=posterior.source.startswith(KNOWN))

    def _draw_seed(self) -> int:
        return int(self.rng.integers(2**32))

    def _control_test(self, region: Region) -> ControlTest:
        assert self.sets.controls is not None
        if region not in self._control_tests:
            cropped = region.crop(self.sets.targets), region.crop(self.sets.controls)
            self._control_tests[region] = ControlTest(*cropped, self.both_strands, self.context)
        return self._control_tests[region]

    @property
    def tries_known(self) -> bool:
        return self.use_known and affords_all_starts(self.sets.targets)

    @cached_property
    def _priors(self) -> Priors:
        return Priors(self.sets.targets, self.both_strands, self.widths)

    @cached_property
    def _background_test(self) -> BackgroundTest:
        return BackgroundTest(self._priors, self.sets.coding, self.rng)
