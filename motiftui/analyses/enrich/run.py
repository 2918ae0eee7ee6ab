"""Which known motifs are commoner in each set than in its control."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.enrich.comparisons import MAX_LETTERS, Design, Plan, Target
from motiftui.analyses.enrich.notes import FITTED_MOTIFS, describe_comparisons
from motiftui.analyses.enrich.result import Comparison, Enrichment, Family, Result
from motiftui.analyses.enrich.spec import Options
from motiftui.analyses.inputs import Inputs, name_sets
from motiftui.analyses.site_pass import Batch, measure_batches
from motiftui.analyses.spec import asks_both_strands
from motiftui.datasets.controls import sample_sequences
from motiftui.datasets.groups.sampling import representatives
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.motif import Motif
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.comparison.families import group_motifs, name_family
from motiftui.stats.comparison.similarity import id_and_name
from motiftui.stats.pvalues import log10_qvalues
from motiftui.stats.strata import ScoreLevels, StratifiedTest, round_scores

_LOG10_IN_CONTROLS = -2.0  # the p-value at which a motif is more than chance in the controls

Fitted = Collection[tuple[int, int]]  # the places of a set, and of a motif that was discovered in it


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    if options.bins:
        targets = cut_into_bins(inputs.set().name, inputs.set().sequences, options.bins, options.seed)
    else:
        sets = {name: each.sequences for name, each in name_sets(inputs.sets["set"]).items()}
        targets = choose_targets(sets, options.seed)
    fitted = () if options.bins else _find_fitted(inputs)
    test = EnrichmentTest(inputs.plain_motifs(), targets, inputs.optional_sequences("control"), options.seed, fitted)
    result = test.summarise(inputs.motifs["motifs"], test.run(asks_both_strands(options.strands), context))
    notes = [*result.notes, FITTED_MOTIFS] if fitted else result.notes
    return replace(result, folded=not options.all_motifs, binned=bool(options.bins), notes=notes)


def _find_fitted(inputs: Inputs) -> Fitted:
    return {
        (number, index)
        for number, target in enumerate(name_sets(inputs.sets["set"]).values())
        for index, each in enumerate(inputs.motifs["motifs"])
        if target.gave(each)
    }


def measure_enrichment(
    motifs: Sequence[Motif],
    targets: SequenceSet | Mapping[str, SequenceSet],
    controls: SequenceSet | None = None,
    *,
    both_strands: bool | None = None,
    seed: int = 1,
    context: Context | None = None,
) -> list[Enrichment]:
    """Every motif in each set, the most significant first.

    With no controls, several sets are each compared with the others, and one with its default control or its shuffles.
    """
    sets = targets if isinstance(targets, Mapping) else {"": targets}
    return EnrichmentTest(motifs, choose_targets(sets, seed), controls, seed).run(both_strands, context or Context())


def choose_targets(sets: Mapping[str, SequenceSet], seed: int) -> list[Target]:
    """Each set's independent sequences."""
    first = next(iter(sets.values())).alphabet
    targets = []
    for name, sequences in sets.items():
        if not sequences.alphabet.suits(first):
            raise InputError(f"{name} is {sequences.alphabet.name}, but the first set is {first.name}.")
        if len(sequences) < 2:
            raise InputError("Enrichment counts the sequences that contain a motif, so it needs several. Try a scan.")
        sample = sample_sequences(sequences, MAX_LETTERS, seed)
        targets.append(Target(name, representatives(sample), len(sequences), sample is not sequences))
    return targets


def cut_into_bins(name: str, sequences: SequenceSet, bins: int, seed: int) -> list[Target]:
    """Equal numbers of independent sequences, from the highest scores down. Equal scores share a bin."""
    if sequences.scores is None:
        raise ParameterError("bins", f"needs a score for each sequence, and {name} has none (see import --scores)")
    chosen = choose_targets({name: sequences}, seed)[0].sequences
    scores = np.asarray(chosen.scores)
    scored = np.flatnonzero(np.isfinite(scores))
    if len(scored) < 2 * bins:
        raise ParameterError("bins", f"is too many for {len(scored):,} independent sequences with a score")
    ranked = np.sort(scores[scored])
    middle_ranks = (np.searchsorted(ranked, scores[scored]) + np.searchsorted(ranked, scores[scored], "right")) / 2
    numbers = (middle_ranks * bins // len(scored)).astype(np.int64)
    members = [scored[numbers == number] for number in np.unique(numbers)[::-1]]
    if len(members) < 2:
        raise ParameterError("bins", f"needs scores that differ, and those of {name} are all {ranked[0]:g}")
    return [
        Target(f"{scores[each].min():.4g} to {scores[each].max():.4g}", chosen.subset(each), len(each))
        for each in members
    ]


class EnrichmentTest:
    """`measure` takes each batch of a pass over `sequences`, and `collect` the outcomes."""

    def __init__(
        self,
        motifs: Sequence[Motif],
        targets: Sequence[Target],
        controls: SequenceSet | None,
        seed: int,
        fitted: Fitted = (),
    ) -> None:
        self._motifs, self._targets, self._fitted = motifs, targets, fitted
        design = Design(targets, controls, seed)
        self.sequences, self._plans = design.sequences, design.plans
        self.comparisons = [plan.comparison for plan in self._plans]

    def frequencies(self, both_strands: bool) -> NDArray[np.float64]:
        return np.mean([each.sequences.frequencies(both_strands) for each in self._targets], axis=0)

    def run(self, both_strands: bool | None, context: Context) -> list[Enrichment]:
        return self.collect(
            measure_batches(self._motifs, self.sequences, self.frequencies, both_strands, context, self.measure)
        )

    def measure(self, batch: Batch) -> NDArray[np.float64]:
        """A row for each set and motif: the set, the motif, the number of controls, then a `StratifiedTest`."""
        scores = round_scores(batch.sites.scores)
        return np.vstack(
            [
                np.column_stack([np.full(len(batch.indices), number), batch.indices, _test(plan, scores)])
                for number, plan in enumerate(self._plans)
            ]
        )

    def collect(self, outcomes: Sequence[NDArray[np.float64]]) -> list[Enrichment]:
        if not outcomes:
            return []
        figures = np.vstack(outcomes)
        pvalues = StratifiedTest(*figures[:, 3:].T).log10_pvalue  # a view, so corrections reach `figures`
        for place, key in enumerate(map(tuple, figures[:, :2].astype(int).tolist())):
            if key in self._fitted:
                pvalues[place] = _allow_for_fit(pvalues[place], self._motifs[key[1]], self.comparisons[key[0]])
        qvalues = log10_qvalues(pvalues, len(figures))
        names = [id_and_name(motif) for motif in self._motifs]
        rows = []
        for (number, index, controls, *values), qvalue in zip(figures.tolist(), qvalues.tolist(), strict=True):
            threshold, hits, control_hits, fold, log10_pvalue, auroc = values
            row = Enrichment(
                int(index),
                *names[int(index)],
                hits=int(hits),
                targets=self._plans[int(number)].comparison.targets,
                control_hits=int(control_hits),
                controls=int(controls),
                enrichment=fold,
                log10_pvalue=log10_pvalue,
                log10_evalue=log10_pvalue + math.log10(len(figures)),
                log10_qvalue=qvalue,
                auroc=auroc,
                threshold=threshold,
                set=int(number),
            )
            rows.append(row)
        return sorted(rows, key=lambda row: (row.log10_pvalue, -row.auroc, row.index, row.set))

    def summarise(self, motifs: list[LabelledMotif], rows: list[Enrichment]) -> Result:
        indices = list(dict.fromkeys(row.index for row in rows if row.significant))
        enriched, families = [self._motifs[index] for index in indices], []
        for members in group_motifs(enriched):
            naming = name_family([enriched[each] for each in members])
            name = naming.label if naming else enriched[members[0]].consensus
            families.append(Family(name, tuple(indices[each] for each in members)))
        comparisons = self.comparisons
        return Result(motifs, rows, comparisons, families, folded=True, notes=describe_comparisons(comparisons))


def _allow_for_fit(log10_pvalue: float, motif: Motif, comparison: Comparison) -> float:
    """A search makes even a chance motif look enriched in the searched set, so its E-value is the least p-value.

    That E-value says nothing of another set, which may have the motif too. Against one, the p-value is also multiplied
    by N ** s: the search chose among the N words of the motif's width, and it fitted only the targets' noise, which is
    the share s = controls / (targets + controls) of the test's variance. This is an approximation.
    """
    if comparison.control in ("given", "others"):
        share = comparison.controls / (comparison.targets + comparison.controls)
        log10_pvalue += share * motif.width * math.log10(motif.alphabet.size)
    return min(max(log10_pvalue, motif.log10_evalue or 0.0), 0.0)


def _test(plan: Plan, scores: ScoreLevels) -> NDArray[np.float64]:
    """The p-value is two-sided, by doubling. Where shuffles may stand in, the better test counts, doubled again."""
    test = plan.strata.optimize_thresholds(scores)
    controls = np.full(len(test.hits), plan.comparison.controls)
    if plan.stand_in:
        other = plan.stand_in.targets.optimize_thresholds(scores)
        by_chance = plan.stand_in.controls.optimize_thresholds(scores).log10_pvalue > _LOG10_IN_CONTROLS
        better = by_chance & (other.log10_pvalue < test.log10_pvalue)
        controls[better] = plan.stand_in.shuffles
        test = StratifiedTest(*np.where(better, other, test))
    test = test._replace(log10_pvalue=np.minimum(test.log10_pvalue + math.log10(4 if plan.stand_in else 2), 0.0))
    return np.column_stack([controls, *test])
