"""From EM's estimates to the motif that is reported."""

from dataclasses import replace
from typing import Any

import numpy as np

from motiftui.algorithms.common.em.mixture import palindromic, place_sites
from motiftui.algorithms.common.profile import repeatable
from motiftui.algorithms.em.model import Estimates, Model
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Matrix, Motif, Rule, degenerate_letters
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import site_codes
from motiftui.runtime.context import Context
from motiftui.stats.evalue import log10_evalue
from motiftui.stats.pvalues import log10_pvalues


def found_motif(model: Model, estimates: Estimates, sequences: SequenceSet, context: Context) -> Motif:
    """The matrix shows the commonest gap as background columns; each site spans its own gap."""
    background, both_strands, alphabet = model.windows.background, model.windows.both_strands, sequences.alphabet
    places, gaps = model.best_sites(estimates)
    first, width = model.blocks[0], sum(model.blocks)
    sites = place_sites(sequences, places, width)
    sites["end"] += gaps
    letters = np.empty((len(sites), width), np.uint8)
    lengths, frequencies = np.unique(gaps, return_counts=True)
    for gap in lengths.tolist():
        letters[gaps == gap] = np.delete(
            site_codes(sequences, sites[gaps == gap], width + gap), np.s_[first : first + gap], 1
        )
    counts = np.array([np.bincount(column, minlength=alphabet.size) for column in letters.T], float)
    blocks = model.constrained(counts, background).round(10)
    weights = log_odds(blocks, background)
    sites["log10_pvalue"] = log10_pvalues(weights, background, weights[np.arange(width), letters].sum(axis=1))

    commonest = int(lengths[frequencies.argmax()])
    informative = (palindromic(counts) if model.palindrome else counts)[model.used]
    room = sequences.lengths - (width + lengths[0] - len(informative))
    evalue = log10_evalue(informative, background, room, "oops", both_strands and not model.palindrome)
    details: dict[str, Any] = {"log likelihood ratio": round(float(estimates.log_likelihood), 1)}
    if len(model.gaps):
        evalue += len(sites) * np.log10(len(model.gaps))  # each site chose its gap too
        details |= {
            "blocks": " ".join(degenerate_letters(block, alphabet) for block in np.split(blocks, [first])),
            "commonest gap": commonest,
            "sites with each gap": ", ".join(
                f"{gap}: {count}" for gap, count in zip(lengths, frequencies, strict=True)
            ),
        }
    matrix = with_gap(model, blocks, commonest)
    blank = np.insert(~model.used, [first] * commonest, True)
    consensus = "".join(np.where(blank, alphabet.wildcard, list(degenerate_letters(matrix, alphabet))))
    rule = Rule("matrix", float(weights.min(axis=1).sum()) - 1, "best", both_strands)
    motif = Motif(consensus, alphabet, matrix, background, sites, float(evalue), rule)
    return replace(repeatable(motif, sequences, context), details=details)


def with_gap(model: Model, matrix: Matrix, gap: int) -> Matrix:
    first = model.blocks[0]
    return np.concatenate([matrix[:first], np.tile(model.windows.background, (gap, 1)), matrix[first:]])
