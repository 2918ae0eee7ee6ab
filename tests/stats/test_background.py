import numpy as np
import pytest

from motiftui.model.alphabet import DNA
from motiftui.model.sequences import SequenceSet
from motiftui.stats.nulls import background
from motiftui.stats.nulls.background import context_log_ratios, estimate_background
from tests.data import random_strings

ROWS = ["", "A", *random_strings(1, 5, 60, "AAACGGTN"), "CG"]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(background, "_BLOCK", 37)


@pytest.mark.parametrize("both_strands", [False, True])
def test_words_are_counted_within_sequences_and_known_letters(both_strands):
    tables = estimate_background(SequenceSet.from_strings(ROWS), 2, both_strands).transitions
    rows = ROWS + [DNA.reverse_complement(row) for row in ROWS] * both_strands
    seen = [sum(row.startswith(f"AG{letter}", at) for row in rows for at in range(60)) for letter in "ACGT"]
    smoothed = np.array(seen) / (1 + both_strands) + 10 * tables[1][2]
    assert tables[2][2] == pytest.approx(smoothed / smoothed.sum())


def test_each_letter_uses_the_longest_context_that_it_has():
    sequences = SequenceSet.from_strings(ROWS)
    background, expected = estimate_background(sequences, 2), []
    tables = background.transitions
    for row in ROWS:
        for end, letter in enumerate(row):
            context = row[max(end - 2, 0) : end].split("N")[-1]
            word = int("0" + context.translate(str.maketrans("ACGT", "0123")), 4)
            gains = np.log(tables[len(context)][word] / tables[0][0])
            expected.append(0 if letter == "N" else gains["ACGT".index(letter)])
    assert context_log_ratios(sequences, background) == pytest.approx(expected, abs=1e-6)
