import pytest

from motiftui.algorithms.common.words.near_copies import count_excess_shared_words
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.search import search
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from tests.data import random_strings


@pytest.mark.parametrize("algorithm", ["exact", "speller", "winnower"])
def test_copies_whose_variants_would_flood_the_search_are_refused(algorithm):
    copies = SequenceSet.from_strings(random_strings(1, 1, 600) * 20)
    with pytest.raises(InputError, match="share 586 words of 15 letters exactly"):
        search(algorithm, copies, width=15, mismatches=4)


def test_a_word_repeated_within_one_sequence_is_not_shared():
    windows = WordWindows(SequenceSet.from_strings(["AAAAAAACGTC", "CGTCGGGGGGG"]), 4, False)
    assert count_excess_shared_words(windows, 1, 2, 12) == 1  # CGTC, with its 13 neighbours
    assert count_excess_shared_words(windows, 1, 2, 13) == 0
