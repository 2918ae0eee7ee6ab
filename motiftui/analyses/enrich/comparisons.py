"""What each set is compared with: the sequences to scan, and the strata within which targets meet controls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.enrich.result import Comparison, ControlKind, Makeup
from motiftui.analyses.enrich.shuffles import shuffle_targets
from motiftui.datasets.controls import build_controls, independent_controls, match_lengths, sample_sequences
from motiftui.model.sequences import SequenceSet, join_sets
from motiftui.stats.composition import (
    CPG,
    Covariates,
    gc_shares,
    measure_covariates,
    measure_overlap,
    resembles_shuffles,
    stratify,
)
from motiftui.stats.strata import Strata

MAX_LETTERS = 20_000_000  # of each set; a larger one is sampled
_WANTED_SHUFFLES = 500
_LEAST_LENGTH_OVERLAP = 0.6  # below which controls are cut to the targets' lengths
_GOOD_OVERLAP = 0.8  # below which shuffles may stand in for controls
_CUT_CONTROLS = 3  # the most letters of control that are cut to the targets' lengths, for each letter of theirs
# More of the other sets' sequences would add little power, and time would grow as the square of the number of sets.
_OTHERS_PER_TARGET, _ENOUGH_OTHERS = 15, 15_000


class Target(NamedTuple):
    name: str
    sequences: SequenceSet  # independent ones
    given: int  # how many there were before related ones were dropped
    sampled: bool = False


class Part(NamedTuple):
    """A set among those to scan."""

    sequences: SequenceSet
    columns: NDArray[np.int64]
    covariates: Covariates


class StandIn(NamedTuple):
    """Shuffles of the targets may replace a control of another composition, for motifs that it has only by chance."""

    targets: Strata  # against their shuffles
    controls: Strata  # against theirs
    shuffles: int


class Plan(NamedTuple):
    comparison: Comparison
    strata: Strata
    stand_in: StandIn | None


class Design:
    """`sequences` holds all that must be scanned, the targets first, and `plans` has a test for each set of them."""

    def __init__(self, targets: Sequence[Target], control: SequenceSet | None, seed: int) -> None:
        self._seed = seed
        self._parts: list[Part] = []
        self._shuffles: dict[tuple[int, int], Part] = {}
        parts = [self._add(each.sequences) for each in targets]
        kind: ControlKind = "given"
        if control is None and len(parts) == 1 and (control := targets[0].sequences.default_control):
            kind = "default"
        if control is not None:
            common = [self._add(independent_controls(control, parts[0].sequences, MAX_LETTERS, seed))]
            self.plans = [self._plan(*pair, common, kind) for pair in zip(targets, parts, strict=True)]
        elif len(parts) > 1:
            self.plans = list(self._plan_against_others(targets, parts))
        else:
            shuffles = self._shuffle(parts[0], _WANTED_SHUFFLES)
            comparison = _describe(targets[0], parts[0], _measure_makeup([shuffles]), "shuffles", len(shuffles.columns))
            self.plans = [Plan(comparison, _pair_up(parts, [shuffles]), None)]
        self.sequences = join_sets([part.sequences for part in self._parts])

    def _add(self, sequences: SequenceSet) -> Part:
        first = sum(len(part.columns) for part in self._parts)
        self._parts.append(Part(sequences, first + np.arange(len(sequences)), measure_covariates(sequences)))
        return self._parts[-1]

    def _shuffle(self, part: Part, wanted: int = 1) -> Part:
        key = int(part.columns[0]), max(wanted, len(part.columns))
        if key not in self._shuffles:
            shuffles = shuffle_targets(part.sequences, self._seed, wanted, MAX_LETTERS)
            self._shuffles[key] = self._add(shuffles)
        return self._shuffles[key]

    def _plan_against_others(self, targets: Sequence[Target], parts: Sequence[Part]) -> Iterator[Plan]:
        sequences, covariates = join_sets([part.sequences for part in parts]), _pool_covariates(parts)
        rng = np.random.default_rng(self._seed)
        for target, part in zip(targets, parts, strict=True):
            size, sample = len(part.columns), None
            if len(sequences) - size > (most := max(_OTHERS_PER_TARGET * size, _ENOUGH_OTHERS)):
                columns = np.sort(rng.choice(len(sequences) - size, most, replace=False))
                columns[columns >= part.columns[0]] += size
                sample = Part(sequences.subset(columns), columns, Covariates(*(each[columns] for each in covariates)))
            yield self._plan(target, part, [other for other in parts if other is not part], "others", sample)

    def _plan(
        self, target: Target, part: Part, given: list[Part], kind: ControlKind, sample: Part | None = None
    ) -> Plan:
        """A `sample` of the given controls is tested in their place."""
        controls, cut = [sample] if sample else given, False
        makeup = _measure_makeup(controls)
        if _stratify(part, controls, composition=False)[1] < _LEAST_LENGTH_OVERLAP:
            pooled = join_sets([each.sequences for each in controls])
            letters = max(_CUT_CONTROLS * len(part.sequences.codes), _WANTED_SHUFFLES * part.sequences.shape.longest)
            if kind == "others":  # each set has controls of its own to scan
                pooled = sample_sequences(pooled, letters, self._seed)
            controls, cut = [self._add(match_lengths(pooled, part.sequences))], True
        strata, overlap = _stratify(part, controls)
        stand_in = None
        if overlap < _GOOD_OVERLAP and self._are_featureless(controls, part):
            shuffles = self._shuffle(part, _WANTED_SHUFFLES)
            whole = controls if cut else given  # whose shuffles all the sets share
            own = _pair_up(whole, [self._shuffle(each) for each in whole])
            stand_in = StandIn(_pair_up([part], [shuffles]), own, len(shuffles.columns))
        count = sum(len(each.columns) for each in controls)
        comparison = _describe(
            target,
            part,
            makeup,
            kind,
            count,
            cut=cut,
            strata=int(strata.max()) + 1,
            overlap=overlap,
            shuffles_stand_in=stand_in is not None,
        )
        return Plan(comparison, _pair_up([part], controls, strata), stand_in)

    def _are_featureless(self, controls: list[Part], target: Part) -> bool:
        """Whether the controls are like their own shuffles, and large enough for that to mean something."""
        pooled = join_sets([each.sequences for each in controls])
        if 4 * len(pooled.codes) < len(target.sequences.codes):
            return False
        sample = sample_sequences(pooled, len(target.sequences.codes), self._seed)
        return resembles_shuffles(sample, build_controls(sample, None, self._seed))


def _label(targets: Sequence[Part], controls: Sequence[Part]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    columns = np.concatenate([part.columns for part in (*targets, *controls)])
    return columns, np.arange(len(columns)) < sum(len(part.columns) for part in targets)


def _pair_up(targets: Sequence[Part], controls: Sequence[Part], strata: NDArray[np.int64] | None = None) -> Strata:
    columns, is_target = _label(targets, controls)
    return Strata(columns, is_target, np.zeros(len(columns), np.int64) if strata is None else strata)


def _pool_covariates(parts: Sequence[Part]) -> Covariates:
    return Covariates(*map(np.concatenate, zip(*(part.covariates for part in parts), strict=True)))


def _stratify(target: Part, controls: list[Part], composition: bool = True) -> tuple[NDArray[np.int64], float]:
    is_target = _label([target], controls)[1]
    strata = stratify(_pool_covariates([target, *controls]), is_target, composition=composition)
    return strata, measure_overlap(strata, is_target)


def _describe(
    target: Target,
    part: Part,
    of_controls: Makeup,
    kind: ControlKind,
    count: int,
    *,
    cut: bool = False,
    strata: int = 1,
    overlap: float = 1.0,
    shuffles_stand_in: bool = False,
) -> Comparison:
    return Comparison(
        name=target.name,
        given=target.given,
        sampled=target.sampled,
        targets=len(part.columns),
        controls=count,
        control=kind,
        of_targets=_measure_makeup([part]),
        of_controls=of_controls,
        cut=cut,
        strata=strata,
        overlap=overlap,
        shuffles_stand_in=shuffles_stand_in,
    )


def _measure_makeup(parts: Sequence[Part]) -> Makeup:
    total, count = sum(len(part.sequences.codes) for part in parts), sum(len(part.columns) for part in parts)
    letters = np.sum([part.covariates.letters.sum(axis=0) for part in parts], axis=0)
    pairs = np.sum([part.covariates.pairs.sum(axis=0) for part in parts], axis=0)
    shares = letters / max(letters.sum(), 1)
    return Makeup(
        length=total / count,
        unknown=float(1 - letters.sum() / max(total, 1)),
        letters=dict(zip(parts[0].sequences.alphabet.letters, shares.tolist(), strict=True)),
        gc=float(gc_shares(letters)) if len(pairs) else None,
        cpg=float(pairs[CPG] / max(pairs.sum(), 1)) if len(pairs) else None,
    )
