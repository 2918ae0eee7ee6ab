"""Scanning, the slow and obvious way, and random inputs for it."""

import itertools

import numpy as np

from motiftui.model.alphabet import DNA
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet


def ragged_set(seed, alphabet=DNA, lengths=(0, 3, 40, 1, 33, 64, 150, 0)):
    rng = np.random.default_rng(seed)
    letters = list(alphabet.letters * (40 // alphabet.size) + alphabet.wildcard)
    return SequenceSet.from_strings(["".join(rng.choice(letters, length)) for length in lengths], alphabet)


def random_motif(seed, width, alphabet=DNA, rule=None, consensus=""):
    matrix = np.random.default_rng(seed).dirichlet([0.4] * alphabet.size, width)
    return Motif(consensus, alphabet, matrix, np.full(alphabet.size, 1 / alphabet.size), rule=rule)


def scored_windows(weights, sequences, both_strands):
    """(sequence, start, strand, score) of every window of known letters."""
    width = len(weights)
    for index in range(len(sequences)):
        codes = sequences[index].tolist()
        for start in range(len(codes) - width + 1):
            word = codes[start : start + width]
            if sequences.alphabet.unknown not in word:
                yield index, start, 1, score(weights, word)
                if both_strands:
                    yield index, start, -1, score(weights, [3 - code for code in reversed(word)])


def score(weights, word):
    return sum(row[code] for row, code in zip(weights, word, strict=True))


def all_words(weights, background):
    """The score and the chance of every word."""
    words = np.array(list(itertools.product(range(len(background)), repeat=len(weights))))
    return weights[np.arange(len(weights)), words].sum(axis=1), background[words].prod(axis=1)


def kept(rows, width, keep):
    """Apply a rule's `keep` to (sequence, start, strand, score) rows."""
    chosen = []
    reach = {"all": 1, "disjoint": width, "best": np.inf}[keep]
    for row in sorted(rows, key=lambda row: (-round(row[3], 6), row[1], -row[2])):
        if not any(other[0] == row[0] and abs(other[1] - row[1]) < reach for other in chosen):
            chosen.append(row)
    return sorted(row[:3] for row in chosen)


def edit_distance(a, b):
    row = list(range(len(b) + 1))
    for index, letter in enumerate(a, 1):
        new = [index]
        for position, other in enumerate(b):
            new.append(min(row[position] + (letter != other), row[position + 1] + 1, new[-1] + 1))
        row = new
    return row[-1]


def word_motif(word, alphabet=DNA):
    matrix = np.array([[0.9 * (letter == each) + 0.1 / alphabet.size for each in alphabet.letters] for letter in word])
    return Motif(word, alphabet, matrix, np.full(alphabet.size, 1 / alphabet.size))


def inserted(text, word, start):
    return text[:start] + word + text[start + len(word) :]


def gapped_windows(weights, gap, sequences, both_strands):
    """(sequence, start, end, strand, score) at the best length for each place and strand of the first block."""
    best = {}
    for length, share in gap.lengths.items():
        spaced = np.vstack([weights[: gap.start], np.zeros((length, weights.shape[1])), weights[gap.end :]])
        for index, start, strand, bits in scored_windows(spaced, sequences, both_strands):
            end = start + len(spaced)
            row = index, start, end, strand, bits + np.log2(share / max(gap.probabilities))
            key = index, start if strand > 0 else end, strand
            best[key] = max(best.get(key, row), row, key=lambda each: each[4])
    return list(best.values())
