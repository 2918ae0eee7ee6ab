"""Tracts of biased composition and tandem repeats, as a hidden Markov model laid over a Markov background.

Real DNA has GC-rich patches, poly-A tails and microsatellites that no low-order chain predicts. Each state here tilts
the chain's letter probabilities, or copies the letter one period back. A state ends at its own rate, and the next is
drawn regardless of it. The rates are fitted to the set by Baum-Welch.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from motiftui.model.background import Background
from motiftui.model.sequences import SequenceSet
from motiftui.stats.nulls.tract_kernels import count_transitions, fill_log_ratios

Floats = NDArray[np.float64]

_GC_ODDS = (0.35, 0.6, 1.7, 2.9)  # of G or C, relative to the background's
_RICH_IN = ("A", "C", "G", "T", "AG", "CT", "AC", "GT", "AT", "CG")
_RICH_ODDS = 6.0
_MAX_PERIOD = 6
_COPY_PROBABILITY = 0.9
_FITTED_LETTERS = 60_000
_ITERATIONS = 6
_MIN_GAIN = 6.0  # nats of likelihood; a set that gains less has no tracts to speak of


@dataclass(frozen=True, eq=False)
class Tracts:
    """States are the background itself, the tilted compositions, then the periods from 1 up."""

    order: int
    tilts: Floats  # P(letter | context, state) / P(letter | context); shape (contexts + 1, 4, states but the periods)
    copies: Floats  # what a period's state adds to that ratio where the letter is a copy; shape (contexts + 1, 4)
    rates: Floats  # shape (3, states): the chance of starting a sequence in it, of entering it, and of leaving it

    def log_ratios(self, codes: NDArray[np.uint8], offsets: NDArray[np.int64]) -> NDArray[np.float32]:
        """For each letter, ln(P(letter | all before it) / P(letter | the background's context)); 0 where unknown."""
        out = np.zeros(len(codes), np.float32)
        scratch = np.empty((2, self.rates.shape[1]))
        fill_log_ratios(
            codes, offsets, self.order, self.tilts, self.copies, 1 - _COPY_PROBABILITY, self.rates, scratch, out
        )
        return out


def fit_tracts(sequences: SequenceSet, background: Background) -> Tracts | None:
    """None unless the sequences are nucleotides, and the model explains them clearly better than the background."""
    if not sequences.alphabet.nucleic:
        return None
    codes, offsets = _sample_letters(sequences)
    tracts = _initial_tracts(background)
    states = tracts.rates.shape[1]
    scratch = np.empty((2, int(np.diff(offsets).max(initial=0)) + 1, states))
    for _ in range(_ITERATIONS):
        counts = np.zeros((3, states))
        count_transitions(
            codes,
            offsets,
            tracts.order,
            tracts.tilts,
            tracts.copies,
            1 - _COPY_PROBABILITY,
            tracts.rates,
            scratch,
            counts,
        )
        letters, entries, exits = counts + 1e-3
        leaving = (exits + tracts.rates[2]) / (letters + 1)
        tracts = replace(tracts, rates=np.array([letters / letters.sum(), entries / entries.sum(), leaving]))
    return tracts if tracts.log_ratios(codes, offsets).sum() > _MIN_GAIN else None


def _sample_letters(sequences: SequenceSet) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Codes and offsets of evenly spaced sequences, cut off at `_FITTED_LETTERS`."""
    if step := len(sequences.codes) // _FITTED_LETTERS:
        sequences = sequences.subset(np.arange(0, len(sequences), step))
    return sequences.codes[:_FITTED_LETTERS], np.unique(np.minimum(sequences.offsets, _FITTED_LETTERS))


def _initial_tracts(background: Background) -> Tracts:
    chain = np.vstack([background.transitions[-1], background.frequencies])  # the last row is for too short a context
    weights = [np.ones(4), *(np.array([1, odds, odds, 1]) for odds in _GC_ODDS)]
    weights += [np.where([letter in rich for letter in "ACGT"], _RICH_ODDS, 1) for rich in _RICH_IN]
    tilts = np.transpose(weights) / (chain @ np.transpose(weights))[:, None]
    kinds = [1, len(_GC_ODDS), len(_RICH_IN), _MAX_PERIOD]
    letters = np.repeat([0.7, 0.07, 0.0014, 0.001], kinds)
    leaving = np.repeat([0.005, 0.005, 0.06, 0.08], kinds)
    rates = np.array([letters / letters.sum(), letters * leaving / (letters @ leaving), leaving])
    return Tracts(background.order, np.ascontiguousarray(tilts), _COPY_PROBABILITY / chain, rates)
