"""Which known motifs are commoner in a set than in its control."""

import math
from collections.abc import Sequence

import numpy as np

from motiftui.analyses.enrich.result import Enrichment, Result
from motiftui.analyses.enrich.spec import Options
from motiftui.analyses.inputs import Inputs
from motiftui.analyses.spec import asks_both_strands
from motiftui.datasets.controls import build_controls, sample_sequences
from motiftui.model.errors import InputError
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.best_sites import best_sites
from motiftui.scanning.scan import check_alphabet
from motiftui.stats.enrichment import ThresholdTest, fold_enrichment, optimize_thresholds
from motiftui.stats.pvalues import log10_qvalues
from motiftui.stats.similarity import id_and_name

MAX_LETTERS = 20_000_000  # of each set; a larger one is sampled
_WANTED_CONTROLS = 500
_BATCH = 16  # motifs that one pass scans on both strands
_MAX_SCORES = 1 << 21  # held at once by a thread, motifs times sequences


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    found = measure_enrichment(
        inputs.plain_motifs(),
        inputs.set().sequences,
        inputs.optional_sequences("control"),
        seed=options.seed,
        both_strands=asks_both_strands(options.strands),
        context=context,
    )
    return Result(inputs.motifs["motifs"], found)


def measure_enrichment(
    motifs: Sequence[Motif],
    targets: SequenceSet,
    controls: SequenceSet | None = None,
    *,
    both_strands: bool | None = None,
    seed: int = 1,
    context: Context | None = None,
) -> list[Enrichment]:
    """Every motif's test by `optimize_thresholds`, the most significant first. No controls means shuffled targets."""
    context = context or Context()
    if len(targets) < 2:
        raise InputError("Enrichment counts the sequences that hold a motif, so it needs several. Try a scan.")
    for motif in motifs:
        check_alphabet(motif, targets.alphabet)
    both_strands = targets.alphabet.uses_both_strands(both_strands)
    targets = sample_sequences(targets, MAX_LETTERS, seed)
    if controls is None:
        controls = build_controls(targets, None, seed, min_sequences=_WANTED_CONTROLS, max_letters=MAX_LETTERS)
    controls = build_controls(targets, controls, seed, max_letters=MAX_LETTERS)
    # The mean of the two sets' frequencies favours neither.
    background = (targets.frequencies(both_strands) + controls.frequencies(both_strands)) / 2
    batch_size = min(max(_MAX_SCORES // (len(targets) + len(controls)), 1), _BATCH)
    order = sorted(range(len(motifs)), key=lambda index: motifs[index].width)  # a batch costs what its widest does

    def test_batch(first: int) -> ThresholdTest:
        weights = [log_odds(motifs[index].matrix, background) for index in order[first : first + batch_size]]
        target_scores = best_sites(weights, targets, both_strands).scores
        control_scores = best_sites(weights, controls, both_strands).scores
        return optimize_thresholds(target_scores, control_scores)

    tests = []
    for test in context.map(test_batch, range(0, len(motifs), batch_size)):
        tests.append(test)
        context.report.progress(min(len(tests) * batch_size / len(motifs), 1.0), "counting sites")
    if not tests:
        return []
    test = ThresholdTest(*map(np.concatenate, zip(*tests, strict=True)))
    qvalues = log10_qvalues(test.log10_pvalue, len(motifs))
    ratios = fold_enrichment(test, len(targets), len(controls))
    found = [
        Enrichment(
            index,
            *id_and_name(motifs[index]),
            hits=int(test.hits[row]),
            targets=len(targets),
            control_hits=int(test.control_hits[row]),
            controls=len(controls),
            enrichment=float(ratios[row]),
            log10_pvalue=float(test.log10_pvalue[row]),
            log10_evalue=float(test.log10_pvalue[row]) + math.log10(len(motifs)),
            log10_qvalue=float(qvalues[row]),
            auroc=float(test.auroc[row]),
            threshold=float(test.threshold[row]),
        )
        for row, index in enumerate(order)
    ]
    return sorted(found, key=lambda each: (each.log10_pvalue, -each.auroc, each.index))
