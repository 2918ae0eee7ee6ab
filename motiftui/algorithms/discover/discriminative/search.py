"""The rounds of the search: fit a motif on the training part, test it on the held-out part, mask it, and repeat."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.score import score_motifs
from motiftui.algorithms.discover.discriminative.contrast import Contrast
from motiftui.algorithms.discover.discriminative.fit import fit_motif, lies_in_a_repeat
from motiftui.algorithms.discover.discriminative.partition import Partition, hold_out
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.algorithms.discover.pieces import cut_into_pieces
from motiftui.algorithms.discover.ranking import count_remaining, is_duplicate, is_significant, rank_motifs
from motiftui.algorithms.discover.settings import SHARED
from motiftui.algorithms.discover.spec import Parameters
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif, Result, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.scanning.best_sites import best_sites
from motiftui.scanning.scan import find_sites
from motiftui.stats.artefacts import LONG_REPEAT
from motiftui.stats.tails import log10_fisher_tail


def search_discriminative(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    rng = np.random.default_rng(parameters.seed)
    pieces = _cut_if_few_or_long(sequences)
    training, held_out = hold_out(pieces, context.sets.get("control"), rng)
    testing = held_out  # masked as motifs are found, while `held_out` stays whole for their scores
    both_strands = parameters.strands == "both"
    frequencies, widths = sequences.frequencies(both_strands), parameters.widths(sequences.shape)
    motifs: list[Motif] = []
    tests = failures = 0
    done = 0.0
    for round_number in range(1, parameters.motifs + SHARED.spare_rounds + 1):
        remaining = count_remaining(motifs, parameters.motifs)
        if remaining == 0 or failures == SETTINGS.max_failed_tests:
            break
        start, done = done, done + (1 - done) / (remaining + 0.2)
        stage = staged(context, f"motif {len(motifs) + 1}", start, done)
        controls = training.make_controls(int(rng.integers(2**32)))
        fit = fit_motif(Contrast(training.targets, controls, frequencies, both_strands, widths, stage))
        if fit is None:
            break
        motif, rule, contrast = fit
        in_repeat = lies_in_a_repeat(contrast, motif, rule)
        if is_duplicate(motif.matrix, motifs, both_strands):
            context.report.log(f"Round {round_number}: {motif.consensus} repeats an earlier motif.")
        else:
            tests += 1
            log10_pvalue = _test_enrichment(motif, rule, testing, int(rng.integers(2**32)), context)
            # Weighted Bonferroni: the reciprocals of these multipliers sum to 1, however many tests there are.
            motif = replace(motif, log10_evalue=log10_pvalue + float(np.log10((tests + 1) * (tests + 2) / 2)))
            context.report.log(f"Round {round_number}: {motif.consensus} has log10 E = {motif.log10_evalue:.1f}.")
            if is_significant(motif):
                stage.report.progress(0.9, "finding its sites")
                motifs.append(_add_sites_and_score(motif, sequences, held_out, in_repeat, parameters.seed, context))
                context.report.found(rank_motifs(motifs, parameters.motifs))
            else:
                failures += 1
        margin = SETTINGS.repeat_mask_margin if in_repeat else 0
        training = training.mask_motif(motif, rule, margin, context)
        testing = testing.mask_motif(motif, rule, margin, context)

    notes = []
    if training.coding:
        notes.append("The sequences seem to hold genes, so the search's shuffles kept their reading frames.")
    if len(pieces) > len(sequences):
        notes.append(f"Long sequences were cut, into {len(pieces):,} pieces in all; the scores count pieces.")
    details = {"sequences searched": len(training.targets), "sequences held out": len(held_out.targets)}
    return Result(rank_motifs(motifs, parameters.motifs), notes, details)


def _cut_if_few_or_long(sequences: SequenceSet) -> SequenceSet:
    enough = SHARED.min_sequences_to_hold_out
    if np.count_nonzero(sequences.lengths) >= enough and sequences.shape.longest <= SETTINGS.max_uncut_length:
        return sequences
    return cut_into_pieces(sequences, int(np.clip(len(sequences.codes) // (2 * enough), *SETTINGS.piece_lengths)))


def _test_enrichment(motif: Motif, rule: Rule, testing: Partition, seed: int, context: Context) -> float:
    """The log10 p-value of Fisher's exact test on sequences with a site; the highest against any control."""
    weights = [log_odds(motif.matrix, motif.background)]

    def count_hits(sequences: SequenceSet) -> int:
        return int((best_sites(weights, sequences, rule.both_strands, context).scores >= rule.threshold).sum())

    targets, controls = testing.targets, testing.make_controls(seed, testing=True)
    control_hits, control_sizes = list(map(count_hits, controls)), list(map(len, controls))
    return float(log10_fisher_tail(count_hits(targets), len(targets), control_hits, control_sizes).max())


def _add_sites_and_score(
    motif: Motif, sequences: SequenceSet, held_out: Partition, in_repeat: bool, seed: int, context: Context
) -> Motif:
    """With its sites in the whole set, and its score on the held-out part."""
    sites = find_sites(motif, sequences, context)
    (motif,) = score_motifs([motif], held_out.targets, held_out.given_controls, context, seed=seed, held_out=True)
    if motif.score and in_repeat:
        motif = replace(motif, score=replace(motif.score, flag=LONG_REPEAT))
    return replace(motif, sites=sites, details={"sequences with a site": len(np.unique(sites["sequence"]))})
