"""Flexible patterns: their text, information, significance and matches."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.patterns.options import format_class
from motiftui.algorithms.common.strand_text import StrandText
from motiftui.model.alphabet import Alphabet

FLEXIBILITY_BITS = 0.5  # Pratt's penalty for each position by which a gap may vary

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Component(NamedTuple):
    """A letter or class, as bits, after a gap of `least` to `most` letters."""

    letters: int
    least: int = 0
    most: int = 0

    @property
    def codes(self) -> list[int]:
        return [code for code in range(self.letters.bit_length()) if self.letters >> code & 1]


Pattern = tuple[Component, ...]


def format_prosite(pattern: Pattern, alphabet: Alphabet) -> str:
    """As PROSITE writes it."""
    wildcard = "?" if "X" in alphabet.letters else "x"
    parts = []
    for component in pattern:
        if component.least < component.most:
            parts.append(f"{wildcard}({component.least},{component.most})")
        elif component.most:
            parts.append(f"{wildcard}({component.most})" if component.most > 1 else wildcard)
        parts.append(format_class(frozenset(component.codes), alphabet))
    return "-".join(parts)


def class_information(letters: Integers, background: Floats) -> Floats:
    """The information of each class, H(background) - H(background within the class); shape (classes,)."""
    shares = (letters[:, None] >> np.arange(len(background)) & 1) * background
    total = shares.sum(axis=1)
    return shares @ np.log2(background) / total - np.log2(total) - background @ np.log2(background)


def information(pattern: Pattern, background: Floats) -> float:
    """In bits: the components' information, less 0.5 for each position by which a gap varies (Jonassen 1995)."""
    letters, least, most = np.array(pattern).T
    return float(class_information(letters, background).sum() - FLEXIBILITY_BITS * (most - least).sum())


def expected_matches(pattern: Pattern, background: Floats) -> float:
    """The expected matches at one position: the product of each component's frequency and number of gap lengths."""
    return math.prod(background[each.codes].sum() * (each.most - each.least + 1) for each in pattern)


def log10_search_space(pattern: Pattern, size: int, gaps: int, flexibility: int) -> float:
    """log10 of the number of patterns of this form: choices of classes, times gap lengths, times flexible gaps."""
    letters = sum(math.log10(math.comb(size, each.letters.bit_count())) for each in pattern)
    flexible = sum(each.most > each.least for each in pattern)
    placings = math.comb(len(pattern) - 1, flexible) * flexibility**flexible
    return letters + (len(pattern) - 1) * math.log10(gaps) + math.log10(placings)


def find_matches(pattern: Pattern, text: StrandText) -> Integers:
    """The components' positions in every match, in order; shape (matches, components)."""
    unknown = text.sequences.alphabet.unknown
    allowed = np.array([each.letters for each in pattern])[:, None] >> np.arange(unknown + 1) & 1 == 1
    columns = [np.flatnonzero(allowed[0][text.codes])]
    for component, wanted in zip(pattern[1:], allowed[1:], strict=True):
        ahead = columns[-1][:, None] + np.arange(component.least + 1, component.most + 2)
        rows, gaps = np.nonzero(wanted[text.codes.take(ahead, mode="clip")])
        columns = [*(column[rows] for column in columns), ahead[rows, gaps]]
    found = np.column_stack(columns)
    return found[text.segments[found[:, 0]] == text.segments[found[:, -1]]]
