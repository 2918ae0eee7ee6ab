"""Subtle motifs: a word with many mismatches in nearly every sequence.

A matrix has far more parameters to fit, so the evidence for it is too weak.
"""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.anneal.words import find_significant_word
from motiftui.algorithms.common.profile import profile_motif
from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.model.motif import Motif
from motiftui.runtime.context import Context
from motiftui.stats.artefacts import shape_flag


def find_subtle_word(priors: Priors, rng: np.random.Generator, context: Context) -> Motif | None:
    """By anneal's search over words, in a sample of the sequences: the word is in nearly all of them."""
    sequences = priors.sequences
    if not sequences.alphabet.nucleic or len(sequences) < SETTINGS.subtle_min_sequences:
        return None
    sequences = sequences.subset(np.sort(rng.permutation(len(sequences))[: SETTINGS.subtle_sequences]))
    widths = range(max(priors.widths.start, SETTINGS.subtle_min_width), priors.widths.stop)
    found = find_significant_word(sequences, priors.both_strands, priors.background, widths, rng, context)
    if found is None or found.word is None:
        return None
    motif = profile_motif(sequences, found.sites, len(found.word.letters), priors.both_strands, context=context)
    if len(motif.sites) < SETTINGS.subtle_min_share * len(sequences):
        return None
    if shape_flag(motif.matrix):
        return None  # unlike the Bayes factor, the word's E-value does not allow for repeats and skewed tracts
    details = {"started from": "annealed words", **found.details}
    log10_evalue = found.word.log10_evalue + SETTINGS.subtle_log10_penalty
    return replace(motif, consensus=found.word.letters, log10_evalue=log10_evalue, details=details)
