import numpy as np
import pytest

from motiftui.datasets.controls import build_controls
from motiftui.model.alphabet import PROTEIN
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from tests import nulls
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


def test_a_few_long_controls_are_cut_up():
    given = SequenceSet.from_strings(random_strings(2, 1, 2000))
    controls = build_controls(TARGETS, given, 1, composition=False)
    assert [controls.text(index) for index in range(40)] == [given.text(0, at, at + 50) for at in range(0, 2000, 50)]


def test_many_long_controls_keep_their_centres():
    texts = random_strings(2, 30, 70)
    controls = build_controls(TARGETS, SequenceSet.from_strings(texts), 1, composition=False)
    assert {controls.text(index) for index in range(len(controls))} == {text[10:60] for text in texts}


def test_slightly_short_controls_stay_whole():
    texts = random_strings(2, 50, 49)
    controls = build_controls(TARGETS, SequenceSet.from_strings(texts), 1, composition=False)
    assert controls.lengths.tolist() == [50] * 49
    assert all(controls.text(index, 0, 49) in texts for index in range(49))


def test_controls_like_the_targets_are_kept_and_their_copies_dropped():
    given = random_strings(2, 30, 50)
    controls = build_controls(TARGETS, SequenceSet.from_strings(given * 2), 1, composition=False)
    assert [controls.text(index) for index in range(len(controls))] == given


@pytest.mark.parametrize(
    ("of_targets", "of_controls"),
    [(nulls.masked, nulls.clean), (nulls.clean, nulls.masked), (nulls.unequal_lengths, nulls.masked)],
)
def test_controls_get_the_targets_lengths_and_unknown_letters(of_targets, of_controls):
    targets = nulls.null_set(of_targets, 1, 200, 80)
    controls = build_controls(targets, nulls.null_set(of_controls, 2, 300, 80), 1, composition=False)
    shapes = [{(each[index] == 4).tobytes() for index in range(len(each))} for each in (controls, targets)]
    assert len(controls) > 150 and shapes[0] <= shapes[1]


@pytest.mark.parametrize("gc", [0.46, 0.3])
def test_controls_get_the_targets_composition(gc):
    rng = np.random.default_rng(1)
    targets, given = (
        SequenceSet.from_strings(nulls.random_dna(rng, 100, share) for _ in range(1000)) for share in (0.5, gc)
    )
    controls = build_controls(targets, given, 1)
    assert len(controls) >= 500
    assert controls.frequencies() == pytest.approx(targets.frequencies(), abs=0.005)


def test_unusable_controls_are_refused():
    with pytest.raises(InputError, match="control set is protein"):
        build_controls(TARGETS, SequenceSet.from_strings(["MKV"], PROTEIN), 1)
    with pytest.raises(InputError, match="only unknown"):
        build_controls(TARGETS, SequenceSet.from_strings(["NNNN"]), 1)
