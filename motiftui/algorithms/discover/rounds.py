"""One round: the best motif that is left in the sets, and the evidence for it.

The quick search fits the matrix that best tells the targets from controls. Unless its evidence is beyond doubt, the
thorough search tries many more starts on the likelihood itself. One test judges both, on all the sequences; it allows
for every motif that could have been tried, so looking twice costs nothing.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from motiftui.algorithms.common.columns import site_counts
from motiftui.algorithms.common.profile import profile_motif
from motiftui.algorithms.common.seeds import Seed, find_seeds
from motiftui.algorithms.discover.bayesian.fit import find_finalists, select_sites
from motiftui.algorithms.discover.bayesian.starts import KNOWN, affords_all_starts
from motiftui.algorithms.discover.bayesian.subtle import find_subtle_word
from motiftui.algorithms.discover.bayesian.variational import Fit, Posterior
from motiftui.algorithms.discover.blends import are_one, exclude_other_parts, find_parts
from motiftui.algorithms.discover.comparison import Comparison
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
from motiftui.algorithms.discover.positions import ANYWHERE, Region, list_regions
from motiftui.algorithms.discover.ranking import is_duplicate
from motiftui.algorithms.discover.settings import SHARED
from motiftui.model.consensus import any_letter
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.model.sites import Sites, locate_sites
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.stats.comparison.similarity import align
from motiftui.stats.priors import Prior
from motiftui.stats.significance import LOG10_SIGNIFICANT


class Finding(NamedTuple):
    motif: Motif  # with its rule, but no sites
    evidence: float  # nats
    separation: float = 0.0  # the quick search's objective: how much of the difference between the sets it explains
    core: Motif | None = None  # what to mask, where the motif has flanks that only show its context
    is_word: bool = False  # whether its evidence is that of its consensus, as a word with mismatches
    is_confirmed: bool = False  # whether it was found against the background, and real controls only confirmed it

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


class Round(Comparison):
    def search_quickly(self) -> Finding | None:
        """None if no word is enriched."""
        seeds = {region: self._find_seeds(region) for region in list_regions(self.sets.targets)}
        region = max(seeds, key=lambda region: seeds[region][0].z_score if seeds[region] else 0)
        if not seeds[region]:
            return None
        contrast = self.contrast(region)
        # A common motif is as plain in a sample, on which it is fitted; its evidence is still that of all.
        spare = (
            (seeds[region][0].z_score / SHARED.fitted_z_score) ** 2,
            len(contrast.targets.codes) / SHARED.min_fitted_letters,
        )
        contrast = contrast.thin(max(int(min(spare)), 1))
        candidate, *others = refine_seeds(contrast, [seed.matrix for seed in seeds[region]])
        if self.sets.controls is not None and others:  # what is left of their dull differences can lead the objective
            test = self.control_test(region)
            evidences = np.array([test.weigh(each.matrix, self.widths[-1]) for each in (candidate, *others)])
            if np.isfinite(evidences[0]):
                evidences[0] += SHARED.runner_up_margin * abs(evidences[0]) + SHARED.quick_margin
            candidate, others = [candidate, *others][evidences.argmax()], []
        # Once the motif is known, the sites outside the region may be worth their noise.
        if region != ANYWHERE and self.contrast(ANYWHERE).evaluate(candidate.matrix).objective > candidate.objective:
            contrast = self.contrast(ANYWHERE)
            candidate = refine_seeds(contrast, [candidate.matrix])[0]
        finding = self._finish(contrast, candidate, region)
        for other in others[:2]:  # a genome's common words can separate the sets best, and yet be no evidence
            if not finding.is_significant and other.objective > SHARED.chance_separation:
                runner_up = self._finish(self.contrast(region), other, region)
                finding = runner_up if runner_up.is_significant else finding
        return finding

    def search_thoroughly(self, quick: Finding | None) -> Finding | None:
        """The better of the quick search's finding and this one's."""
        stage = staged(self.context, "", 0.5, 0.95)
        starts = [Posterior.point_mass(quick.motif.matrix, "word counts")] if quick else []
        fits = find_finalists(self.priors, starts, self.tries_known, self.draw_seed(), stage)
        if not fits:
            return quick
        best = self._choose_finalist(fits, quick)
        if not self.may_confirm or best.evidence >= SHARED.firm_evidence:
            return best
        other = self._confirm_likeliest(fits)
        if other is None or (best.is_significant and best.evidence >= other.evidence):
            return best
        return other  # even if the controls share it: it hides whatever else there is until it is masked

    def _confirm_likeliest(self, fits: list[Fit]) -> Finding | None:
        """The fit with the most evidence against the background, if that is significant, with the controls' verdict."""
        fit, bound = self._prefer_new(sorted(((fit, fit.evidence) for fit in fits), key=lambda pair: -pair[1]))
        if bound < 0:
            return None
        finding = Finding(self._make_motif(fit), self.weigh_against_background(fit), is_confirmed=True)
        if not finding.is_significant:
            return None
        return finding._replace(evidence=self.confirm(finding.motif, finding.evidence))

    def _choose_finalist(self, fits: list[Fit], quick: Finding | None) -> Finding:
        weighed = sorted(((fit, self.weigh_fit(fit)) for fit in fits), key=lambda pair: -pair[1])
        margin = -SHARED.spacer_margin if quick and quick.motif.gap else SHARED.quick_margin
        if quick and quick.evidence > weighed[0][1] + margin:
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
        return Finding(motif, evidence, self.contrast(ANYWHERE).evaluate(motif.matrix).objective)

    def search_subtle_word(self) -> Finding | None:
        if self.sets.controls is not None or not affords_all_starts(self.sets.targets):
            return None
        stage = staged(self.context, "annealing words", 0.95, 1, plotted=False)
        motif = find_subtle_word(self.priors, self.rng, stage)
        return Finding(motif, -(motif.log10_evalue or 0) * math.log(10), is_word=True) if motif else None

    def part(self, finding: Finding) -> list[Finding]:
        """The finding, unless it is a chimera; and any motifs blended in it, each fitted with the others masked."""
        contrast = self.contrast(ANYWHERE)
        blend = find_parts(contrast, finding.motif) if finding.is_significant and not finding.motif.gap else None
        if not blend:
            return [finding]
        parts: list[Finding] = []
        for part in blend.parts:
            is_shown = part is blend.same and not blend.has_ghost
            own = finding if is_shown else self._without(part.others)._refit(part.matrix)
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
        sets = self.sets.mask_target_sites(sites)
        return Round(sets, self.both_strands, self.widths, self.use_known, self.rng, Context(self.context.threads))

    def _refit(self, matrix: ProbabilityMatrix) -> Finding:
        contrast = self.contrast(ANYWHERE)
        for _ in range(SETTINGS.steps_after_split):
            (candidate,) = contrast.refine([matrix])
            matrix = candidate.next_matrix
        return self._finish(contrast, candidate, ANYWHERE, reshape=False)

    def keeps_to_one_strand(self, motif: Motif) -> bool:
        return keeps_to_one_strand(motif, self.contrast(ANYWHERE))

    def _find_seeds(self, region: Region) -> list[Seed]:
        contrast = self.contrast(region)
        stage = staged(self.context, "counting words", 0, 0.1) if region == ANYWHERE else Context(self.context.threads)
        sets, weights = (contrast.targets, contrast.controls), (contrast.target_weights, contrast.control_weights)
        return find_seeds(*sets, self.both_strands, self.widths[-1], SHARED.seeds, stage, weights)

    def _finish(self, contrast: Contrast, plain: Candidate, region: Region, reshape: bool = True) -> Finding:
        candidate = choose_shape(contrast, plain) if reshape else plain
        evidence, region = self.weigh_candidate(plain if candidate.gap else candidate, region)
        separation = candidate.objective
        self.context.report.progress(0.5, "fitting the weights")
        precision, core = SHARED.control_precision, None
        if self.sets.controls is None:
            precision = SHARED.shuffle_precision
            if reshape:  # a blend's parts are often dropped again, so they make do with the shuffles at hand
                controls, weights = self.shuffle(
                    contrast.targets, contrast.target_weights, SHARED.final_control_letters
                )
                contrast = replace(contrast, controls=controls, control_weights=weights)
        elif not self.both_strands and not candidate.gap and contrast.targets.shape.mean_length >= 2 * self.widths[-1]:
            # On RNA, the letters around a site decide whether it is open to binding, so composition is part of it.
            core, contrast = make_motif(contrast, candidate, precision), contrast.unweighted()
            candidate, precision = add_flanks(contrast, candidate), SHARED.context_precision
        motif = make_motif(contrast, candidate, precision)
        details = {"sites gather": str(region)}
        if core:
            details["core without flanks"] = core.consensus.strip(any_letter(core.alphabet))
        return Finding(replace(motif, details=details), evidence, separation, core)

    def _prefer_new(self, weighed: list[tuple[Fit, float]]) -> tuple[Fit, float]:
        """The first, unless a known motif led to it and the same motif is firmly there without that help."""
        best = weighed[0][0].posterior.matrix
        for fit, evidence in weighed:
            is_alike = align(fit.posterior.matrix, best, self.both_strands).similarity >= SHARED.duplicate_similarity
            if is_alike and evidence > SHARED.firm_evidence and not fit.posterior.source.startswith(KNOWN):
                return fit, evidence
        return weighed[0]

    def _make_motif(self, fit: Fit) -> Motif:
        """The matrix is that of the sites in this set, even where a known motif pointed to them."""
        targets, posterior = self.sets.targets, fit.posterior
        chosen, width = select_sites(fit), len(posterior.matrix)
        forward, reverse = fit.site_probabilities[chosen].T
        sites = locate_sites(targets, fit.starts[chosen], width, np.where(forward >= reverse, 1, -1))
        matrix = Prior(targets.alphabet, self.priors.background).matrix(site_counts(targets, sites, width))
        motif = profile_motif(targets, sites, width, self.both_strands, "anr", matrix=matrix, context=self.context)
        if self.sets.controls is not None:  # the likelihood knows nothing of them
            motif = replace(motif, rule=choose_rule(self.contrast(ANYWHERE), motif))
        details = {"started from": posterior.source, "sites gather": str(self.priors.regions[posterior.region])}
        return replace(motif, details=details, seeded=posterior.source.startswith(KNOWN))
