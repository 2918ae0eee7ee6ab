"""Markov backgrounds, estimated from the sequences themselves."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.background import Background
from motiftui.model.sequences import SequenceSet

_BLOCK = 1 << 18  # letters handled at once, so that memory stays a small multiple of the set's
_PSEUDOCOUNTS = 10.0  # for each context, spread as the next lower order predicts


def estimate_background(sequences: SequenceSet, order: int, both_strands: bool = False) -> Background:
    """P(a | w) = (n(wa) + c P(a | w less its first letter)) / (n(w) + c), for word counts n and a pseudocount c."""
    size = sequences.alphabet.size
    tables = [sequences.frequencies(both_strands)[None, :]]
    counts = [np.zeros(size ** (k + 1)) for k in range(order + 1)]
    for start in range(0, len(sequences.codes), _BLOCK):
        for k, (words, valid) in enumerate(_encode_words(sequences, start, order)):
            counts[k] += np.bincount(words[valid], minlength=len(counts[k]))
    for k in range(1, order + 1):
        word_counts = counts[k].reshape((size,) * (k + 1))
        if both_strands:
            word_counts = (word_counts + np.flip(word_counts).T) / 2
        smoothed = word_counts.reshape(-1, size) + _PSEUDOCOUNTS * np.tile(tables[-1], (size, 1))
        tables.append(smoothed / smoothed.sum(axis=1, keepdims=True))
    return Background(tuple(tables))


def context_log_ratios(sequences: SequenceSet, background: Background) -> NDArray[np.float32]:
    """For each letter of `codes`, ln(P(letter | the letters before it) / P(letter)); 0 where it is unknown."""
    log_ratios = np.zeros(len(sequences.codes), np.float32)
    ratios = [np.log(table / background.frequencies).astype(np.float32).ravel() for table in background.transitions]
    for start in range(0, len(log_ratios), _BLOCK):
        for ratio, (words, valid) in zip(ratios, _encode_words(sequences, start, background.order), strict=True):
            np.copyto(log_ratios[start : start + _BLOCK], ratio.take(words, mode="clip"), where=valid)
    return log_ratios


def _encode_words(sequences: SequenceSet, start: int, order: int) -> list[tuple[NDArray[np.int32], NDArray[np.bool_]]]:
    """For k = 0 to `order`, the word of k + 1 letters that ends at each place of a block, and whether it is valid."""
    lead = min(start, order)
    codes = sequences.codes[start - lead : start + _BLOCK].astype(np.int32)
    known = codes < sequences.alphabet.size
    continues = known.copy()
    sequence_starts = sequences.offsets - (start - lead)
    continues[sequence_starts[(sequence_starts >= 0) & (sequence_starts < len(codes))]] = False
    continues[0] = False
    levels = [(codes, known)]
    for _ in range(order):
        words, valid = levels[-1]
        levels.append((np.roll(words, 1) * sequences.alphabet.size + codes, np.roll(valid, 1) & continues))
    return [(words[lead:], valid[lead:]) for words, valid in levels]
