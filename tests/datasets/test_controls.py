import pytest

from motiftui.datasets.controls import build_controls
from motiftui.model.sequences import SequenceSet
from tests.data import random_strings

TARGETS = SequenceSet.from_strings(random_strings(1, 10, 50))


@pytest.mark.parametrize(
    ("min_sequences", "max_letters", "copies"), [(1, None, 1), (35, None, 4), (35, 1200, 2), (35, 100, 1)]
)
def test_shuffles_reach_the_wanted_number_within_the_limit(min_sequences, max_letters, copies):
    controls = build_controls(TARGETS, None, 1, min_sequences=min_sequences, max_letters=max_letters)
    assert len(controls) == 10 * copies
    for index in range(len(controls)):
        assert controls.text(index) != TARGETS.text(index % 10)
        assert sorted(controls.text(index)) == sorted(TARGETS.text(index % 10))


def test_given_controls_are_cut_to_length_and_sampled():
    given = SequenceSet.from_strings(random_strings(2, 1, 2000))
    assert build_controls(TARGETS, given, 1).lengths.tolist() == [50] * 40
    assert build_controls(TARGETS, given, 1, max_letters=500).lengths.tolist() == [50] * 10


def test_controls_of_the_right_length_are_kept():
    given = SequenceSet.from_strings(random_strings(2, 30, 50))
    assert build_controls(TARGETS, given, 1) is given
