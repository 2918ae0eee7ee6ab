import numpy as np

from motiftui.algorithms.common.words.variants import are_variants, select_nonredundant
from motiftui.model.alphabet import DNA
from tests.naive.words import encode_words


def test_shifts_changes_and_the_other_strand_are_variants():
    [word] = encode_words(["GATTACAGC"], DNA)
    others = encode_words(["TTACAGCTT", "GATCACTGC", "GCTGTAATC", "CCCCGGGGT"], DNA)
    assert are_variants(others, word, True).tolist() == [True, True, True, False]
    assert are_variants(others, word, False).tolist() == [True, True, False, False]


def test_leaders_come_in_order_across_widths():
    short = encode_words(["ATTACA", "CCGGCC"], DNA), np.array([-5.0, -1.0])
    long = encode_words(["GATTACAG", "TGTGTGTG"], DNA), np.array([-9.0, -2.0])
    leaders = [(group, cost) for group, _, cost in select_nonredundant([short, long], False)]
    assert leaders == [(1, -9), (1, -2), (0, -1)]
