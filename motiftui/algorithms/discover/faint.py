"""A word with many mismatches in nearly every sequence: too faint for a matrix, which has far more to fit."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.anneal.words import find_significant_word
from motiftui.algorithms.common.profile import profile_motif
from motiftui.algorithms.discover.expectations import Expectations
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.artefacts import shape_flags

_FEWEST_SEQUENCES = 10  # in fewer, such a word cannot be significant
_NARROWEST = 9  # a narrower word's sites agree well enough for a matrix
_LEAST_SHARE = 0.8
_SECOND_TRY = 1.0  # added to the log10 E-value, for the choice of width and for having tried matrices first


def faint_words(
    sequences: SequenceSet, expected: Expectations, rng: np.random.Generator, context: Context
) -> list[Motif]:
    """One or none, by anneal's search over words, in the copy of the sequences whose repeats are masked."""
    working, both_strands = sequences.with_codes(expected.sequences.codes), expected.both_strands
    if not sequences.alphabet.nucleic or len(working) < _FEWEST_SEQUENCES:
        return []
    widths = range(max(expected.widths.start, _NARROWEST), expected.widths.stop)
    found = find_significant_word(working, both_strands, expected.background, widths, rng, context)
    if found is None or found.word is None:
        return []
    motif = profile_motif(sequences, found.sites, len(found.word), both_strands, context=context)
    if len(motif.sites) < _LEAST_SHARE * len(working) or shape_flags(motif.matrix[None])[0]:
        return []  # the word's E-value knows less of repeats and skewed tracts than the Bayes factor does
    details = {"sequences with a site": len(motif.sites), "started from": "annealed words", **found.details}
    return [replace(motif, consensus=found.word, log10_evalue=found.log10_evalue + _SECOND_TRY, details=details)]
