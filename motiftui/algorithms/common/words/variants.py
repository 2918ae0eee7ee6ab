"""Telling a different motif from a shifted, shortened or slightly changed form of one already listed."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.words.windows import Words, reverse_words

_MIN_IDENTITY = 0.66  # of the shorter word's letters


def are_variants(words: Words, word: Words, both_strands: bool) -> NDArray[np.bool_]:
    """Whether each of `words`, at some offset, has two thirds of the shorter's letters in common with `word`."""
    width = words.shape[1]
    needed = _MIN_IDENTITY * min(width, len(word))
    columns = np.ascontiguousarray(words.T)
    variant = np.zeros(len(words), bool)
    forms = [word]
    if both_strands:
        forms.append(reverse_words(word[None])[0])
    for form in forms:
        matches = np.zeros((width + len(word) - 1, len(words)), np.uint8)  # by offset
        for back, letter in enumerate(form[::-1]):
            matches[back : back + width] += columns == letter
        variant |= matches.max(axis=0) >= needed
    return variant


def select_nonredundant(
    groups: list[tuple[Words, NDArray[np.float64]]], both_strands: bool
) -> Iterator[tuple[int, Words, float]]:
    """The group, word and cost of each word that is no variant of one yielded before it, lowest cost first.

    Each group holds words of one width with their costs, lowest first.
    """
    while remaining := [index for index, (words, _) in enumerate(groups) if len(words)]:
        lowest_costs = {index: groups[index][1][0] for index in remaining}
        index = min(remaining, key=lowest_costs.__getitem__)
        word = groups[index][0][0]
        yield index, word, float(groups[index][1][0])
        masks = [~are_variants(words, word, both_strands) for words, _ in groups]
        groups = [(words[mask], costs[mask]) for (words, costs), mask in zip(groups, masks, strict=True)]
