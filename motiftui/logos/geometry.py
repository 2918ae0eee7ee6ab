"""What every logo shares: the height and order of its letters, and their colours."""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from motiftui.model.alphabet import PROTEIN, Alphabet
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix, column_entropies

# Mid tones, which read on dark and on light, and which a 16-colour terminal still tells apart.
GREEN, BLUE, AMBER, RED = "#14a03c", "#2f74f5", "#e0a010", "#e02f2f"
PURPLE, TEAL, ORANGE = "#b83fc4", "#10a5b0", "#e07b10"

_NUCLEOTIDES = {"A": GREEN, "C": BLUE, "G": AMBER, "TU": RED}
_AMINO_ACIDS = {"ACFILMVW": BLUE, "NQST": GREEN, "DE": PURPLE, "KR": RED, "HY": TEAL, "G": ORANGE, "P": AMBER}
_MODIFIED = (TEAL, ORANGE, PURPLE)
_CYCLE = (GREEN, BLUE, AMBER, RED, PURPLE, TEAL)

LETTER_SHARE = 0.94  # of a position's width, in a figure or an image
GAP_SLOTS = 4  # that a gap of any length takes in a figure


class Letter(NamedTuple):
    letter: str
    bits: float


def letter_colours(alphabet: Alphabet) -> dict[str, str]:
    """Each letter's colour. Amino acids are grouped by their chemistry."""
    groups = _AMINO_ACIDS if alphabet == PROTEIN else _NUCLEOTIDES
    usual = {letter: colour for letters, colour in groups.items() for letter in letters}
    if alphabet.nucleic or alphabet == PROTEIN:
        return usual
    if alphabet.paired:  # the usual bases keep their colours, and a modified one shares its own with its complement
        pairs = {letter: min(code, alphabet.size - 1 - code) for code, letter in enumerate(alphabet.letters)}
        return {letter: usual.get(letter, _MODIFIED[pair % len(_MODIFIED)]) for letter, pair in pairs.items()}
    return {letter: _CYCLE[code % len(_CYCLE)] for code, letter in enumerate(alphabet.letters)}


def max_information(alphabet: Alphabet) -> float:
    """The top of the axis, in bits."""
    return math.log2(alphabet.size)


def stack_letters(matrix: ProbabilityMatrix, alphabet: Alphabet) -> list[list[Letter]]:
    """Each position's letters from the bottom up, the likeliest last. `matrix` has shape (width, letters).

    A letter's height is p[i, a] (log2(letters) - H[i]), where H[i] is the position's entropy in bits (Schneider and
    Stephens 1990, without their correction for small samples).
    """
    information = column_entropies(matrix, np.full(alphabet.size, 1 / alphabet.size))
    heights = matrix * information.clip(0, max_information(alphabet))[:, None]
    orders = np.argsort(-heights, axis=1, kind="stable")[:, ::-1]
    return [
        [Letter(alphabet.letters[code], row[code]) for code in order if row[code] > 1e-6]
        for row, order in zip(heights.tolist(), orders.tolist(), strict=True)
    ]


class Layout(NamedTuple):
    """A logo's slots from left to right. A gap of any length takes a few empty ones."""

    stacks: list[list[Letter]]
    slots: dict[int, int]  # of each 1-based position of the matrix that is drawn
    gap_slots: range


def lay_out(matrix: ProbabilityMatrix, alphabet: Alphabet, gap: Gap | None = None, gap_width: int = 3) -> Layout:
    stacks = stack_letters(matrix, alphabet)
    positions: list[int | None] = list(range(1, len(matrix) + 1))
    if gap:
        stacks[gap.start : gap.end] = [[]] * gap_width
        positions[gap.start : gap.end] = [None] * gap_width
    slots = {position: slot for slot, position in enumerate(positions) if position}
    return Layout(stacks, slots, range(gap.start, gap.start + gap_width) if gap else range(0))


def place_letters(
    layout: Layout, alphabet: Alphabet, pitch: float, height: float
) -> Iterator[tuple[str, float, float, float]]:
    """For a figure of this height: each letter, with its left edge, the height of its foot, and its own height."""
    scale = height / max_information(alphabet)
    for slot, stack in enumerate(layout.stacks):
        foot = 0.0
        for letter, bits in stack:
            yield letter, (slot + (1 - LETTER_SHARE) / 2) * pitch, foot, bits * scale
            foot += bits * scale


def place_words(layout: Layout, words: Sequence[tuple[str, str]]) -> list[dict[int, tuple[str, bool]]]:
    """For each labelled word under a logo, the letter in each slot, and whether the words differ there."""
    columns = list(zip_longest(*(word for _, word in words), fillvalue=" "))
    return [
        {
            layout.slots[position]: (letters[row], len(set(letters)) > 1)
            for position, letters in enumerate(columns, 1)
            if position in layout.slots
        }
        for row in range(len(words))
    ]


def choose_ticks(layout: Layout, digits_per_position: float) -> dict[int, int]:
    """The 1-based positions that get a number, spaced so that the numbers do not touch, and the slot of each."""
    width = max(layout.slots, default=0)
    digits = len(str(width))
    step = next((step for step in (1, 5, 10, 20, 50, 100, 200, 500) if step * digits_per_position >= digits + 1), 1000)
    first = [1] if step > 1 and (step - 1) * digits_per_position >= digits + 1 else []
    positions = [*first, *range(step, width + 1, step)] or [1]
    return {position: layout.slots[position] for position in positions if position in layout.slots}
