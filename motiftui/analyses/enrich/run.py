"""Which known motifs are commoner in a set than in its control."""

import math
from collections.abc import Sequence

import numpy as np

from motiftui.analyses.enrich.result import Enrichment
from motiftui.datasets.controls import match_lengths, sample_sequences
from motiftui.model.errors import InputError
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.best_sites import best_sites
from motiftui.scanning.scan import check_alphabet, uses_both_strands
from motiftui.stats.enrichment import optimize_thresholds
from motiftui.stats.pvalues import log10_qvalues
from motiftui.stats.shuffle import shuffle_sequences
from motiftui.stats.similarity import id_and_name

MOST_LETTERS = 20_000_000  # of each set; a larger one is sampled
_WANTED_CONTROLS = 500
_BATCH = 16  # motifs that one pass scans on both strands
_MOST_SCORES = 1 << 21  # held at once by a thread, motifs times sequences


def enrichment(
    motifs: Sequence[Motif],
    targets: SequenceSet,
    controls: SequenceSet | None = None,
    *,
    both_strands: bool | None = None,
    seed: int = 1,
    context: Context | None = None,
) -> list[Enrichment]:
    """Every motif, the most significant first. No controls means shuffled targets."""
    context = context or Context()
    if len(targets) < 2:
        raise InputError("Enrichment counts the sequences that hold a motif, so it needs several. Try a scan.")
    for motif in motifs:
        check_alphabet(motif, targets.alphabet)
    two = uses_both_strands(targets.alphabet, both_strands)
    targets = sample_sequences(targets, MOST_LETTERS, seed)
    if controls is None:
        copies = min(-(-_WANTED_CONTROLS // len(targets)), MOST_LETTERS // max(len(targets.codes), 1))
        controls = shuffle_sequences(targets, seed, copies=max(copies, 1))
    sets = targets, sample_sequences(match_lengths(controls, targets), MOST_LETTERS, seed)
    count, control_count = map(len, sets)
    background = (sets[0].frequencies(two) + sets[1].frequencies(two)) / 2  # blind to which set is which
    size = min(max(_MOST_SCORES // (count + control_count), 1), _BATCH)
    order = sorted(range(len(motifs)), key=lambda index: motifs[index].width)  # a batch costs what its widest does

    def separate(first: int) -> list[tuple[float, int, int, float, float]]:
        weights = [log_odds(motifs[index].matrix, background) for index in order[first : first + size]]
        scores = [best_sites(weights, sequences, two).scores for sequences in sets]
        return list(zip(*(column.tolist() for column in optimize_thresholds(*scores)), strict=True))

    rows = []
    for part in context.map(separate, range(0, len(motifs), size)):
        rows += part
        context.report.progress(len(rows) / len(motifs), "counting sites")
    qvalues = log10_qvalues(np.array([row[3] for row in rows]), len(rows)).tolist()
    found = [
        Enrichment(
            index,
            *id_and_name(motifs[index]),
            hits,
            count,
            control_hits,
            control_count,
            hits / count / (max(control_hits, 0.5) / control_count),  # half a control keeps the ratio finite
            pvalue,
            pvalue + math.log10(len(rows)),
            qvalue,
            auroc,
            threshold,
        )
        for index, (threshold, hits, control_hits, pvalue, auroc), qvalue in zip(order, rows, qvalues, strict=True)
    ]
    return sorted(found, key=lambda each: (each.log10_pvalue, -each.auroc, each.index))
