"""Flexible patterns: their text, information, significance and matches."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.patterns.options import class_text
from motiftui.algorithms.common.strand_text import StrandText
from motiftui.model.alphabet import Alphabet

FLEXIBILITY_BITS = 0.5  # Pratt's charge for each position by which a gap may vary

Floats = NDArray[np.float64]
Places = NDArray[np.int64]


class Component(NamedTuple):
    """A letter or class, as bits, after a gap of `least` to `most` letters."""

    letters: int
    least: int = 0
    most: int = 0

    @property
    def codes(self) -> list[int]:
        return [code for code in range(self.letters.bit_length()) if self.letters >> code & 1]


Pattern = tuple[Component, ...]


def spelled(pattern: Pattern, alphabet: Alphabet) -> str:
    """As PROSITE writes it."""
    wildcard = "?" if "X" in alphabet.letters else "x"
    pieces = []
    for component in pattern:
        if component.least < component.most:
            pieces.append(f"{wildcard}({component.least},{component.most})")
        elif component.most:
            pieces.append(f"{wildcard}({component.most})" if component.most > 1 else wildcard)
        pieces.append(class_text(frozenset(component.codes), alphabet))
    return "-".join(pieces)


def letter_bits(letters: Places, background: Floats) -> Floats:
    """The information of each class: the background's entropy less the entropy that is left within the class."""
    shares = (letters[:, None] >> np.arange(len(background)) & 1) * background
    total = shares.sum(axis=1)
    return shares @ np.log2(background) / total - np.log2(total) - background @ np.log2(background)


def information(pattern: Pattern, background: Floats) -> float:
    letters, least, most = np.array(pattern).T
    return float(letter_bits(letters, background).sum() - FLEXIBILITY_BITS * (most - least).sum())


def match_chance(pattern: Pattern, background: Floats) -> float:
    """The expected matches from one place."""
    return math.prod(background[each.codes].sum() * (each.most - each.least + 1) for each in pattern)


def log10_alternatives(pattern: Pattern, size: int, gaps: int, flexibility: int) -> float:
    """How many patterns a search could have offered in this one's place."""
    letters = sum(math.log10(math.comb(size, each.letters.bit_count())) for each in pattern)
    flexible = sum(each.most > each.least for each in pattern)
    placings = math.comb(len(pattern) - 1, flexible) * flexibility**flexible
    return letters + (len(pattern) - 1) * math.log10(gaps) + math.log10(placings)


def matches(pattern: Pattern, text: StrandText) -> Places:
    """Every way to match, in order: a row of the components' places."""
    unknown = text.sequences.alphabet.unknown
    allowed = np.array([each.letters for each in pattern])[:, None] >> np.arange(unknown + 1) & 1 == 1
    columns = [np.flatnonzero(allowed[0][text.codes])]
    for component, wanted in zip(pattern[1:], allowed[1:], strict=True):
        ahead = columns[-1][:, None] + np.arange(component.least + 1, component.most + 2)
        rows, gaps = np.nonzero(wanted[text.codes.take(ahead, mode="clip")])
        columns = [*(column[rows] for column in columns), ahead[rows, gaps]]
    found = np.column_stack(columns)
    return found[text.stretches[found[:, 0]] == text.stretches[found[:, -1]]]
