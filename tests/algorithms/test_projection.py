import numpy as np
import pytest

from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.projection import trial
from motiftui.algorithms.projection.kernels import NEGLIGIBLE
from motiftui.algorithms.projection.plan import enrichment_probability
from motiftui.algorithms.projection.spec import Parameters
from motiftui.algorithms.projection.trial import Refiner, WindowColumns, bucket_profiles
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.model.alphabet import DNA, PROTEIN, parse_alphabet
from motiftui.model.errors import ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.shape import Shape
from tests.data import random_strings
from tests.naive import projection as naive
from tests.naive.words import canonical

CHALLENGE = Shape(DNA, 20, 12_000, 600, 600, (3000,) * 4)
CASES = [(DNA, 9, True), (DNA, 32, False), (PROTEIN, 7, False), (parse_alphabet("ABC"), 4, False)]


def small_set(alphabet, width, both_strands):
    rows = random_strings(width, 6, 90, alphabet.letters)
    rows[1], rows[2] = rows[1][:2], rows[2][:40] + alphabet.wildcard + rows[2][40:]
    windows = WordWindows(SequenceSet.from_strings(rows, alphabet), width, both_strands)
    return windows, [rows for rows in np.split(windows.words, windows.offsets[1:-1]) if len(rows)]


@pytest.mark.parametrize("case", CASES)
def test_buckets_hold_the_windows_that_agree_at_the_positions(case):
    windows, groups = small_set(*case)
    positions = np.array([3, 0] if case[0] is PROTEIN else [3, 0, 2])
    profiles = bucket_profiles(WindowColumns(windows), positions, 3, np.random.default_rng(1))
    expected = naive.bucket_profiles(groups, positions, 3, case[0].size)
    assert len(expected) > 5
    assert sorted(profiles.tolist()) == sorted(each.tolist() for each in expected)


@pytest.mark.parametrize("case", CASES)
def test_refinement_matches_the_plain_version(case):
    windows, groups = small_set(*case)
    letters, background, mismatches = case[0].size, windows.sequences.frequencies(), case[1] // 2
    refiner = Refiner(WindowColumns(windows), background, mismatches, 2)
    rng = np.random.default_rng(1)
    profiles = rng.integers(3, size=(5, case[1], letters)).astype(np.float32)
    for counts, refined in zip(profiles, refiner.refine(profiles), strict=True):
        once = naive.em_step(groups, counts, background, NEGLIGIBLE)
        assert refined == pytest.approx(naive.em_step(groups, once, background, NEGLIGIBLE), abs=1e-3)
    words = rng.integers(letters, size=(3, case[1]))
    assert refiner.improve_words(words).tolist() == [
        naive.tabu_search(groups, word, mismatches, letters).tolist() for word in words
    ]


def test_the_plan_for_the_challenge_problem():
    plan = Parameters(strands="given").plan(CHALLENGE)
    assert (plan.mismatches, plan.size, plan.threshold) == (4, 7, 4)
    chance = enrichment_probability(15, 4, 7, 4, 20)
    assert (1 - chance) ** plan.trials <= 0.05 < (1 - chance) ** (plan.trials - 1)
    # By symmetry, the projection may as well be the first seven positions.
    changed = np.random.default_rng(1).permuted(np.tile(np.arange(15) < 4, (20_000, 20, 1)), axis=2)
    assert np.mean((~changed[..., :7].any(axis=2)).sum(axis=1) >= 4) == pytest.approx(chance, rel=0.15)


@pytest.mark.parametrize(
    ("width", "mismatches", "strands", "alphabet"),
    [(15, 4, "given", DNA), (14, 4, "given", DNA), (15, 4, "both", DNA), (12, 6, "given", PROTEIN)],
)
def test_recovers_a_planted_motif_and_stops(width, mismatches, strands, alphabet):
    planted = plant(width=width, mismatches=mismatches, sequences=20, length=600, strands=strands, alphabet=alphabet)
    result = search("projection", planted.records.encoded(), width=width, mismatches=mismatches, strands=strands)
    [motif] = result.motifs
    assert canonical(motif.consensus, DNA, strands == "both") == canonical(planted.consensus, DNA, strands == "both")
    assert result.details["trials run"] < result.details["trials planned"]
    assert result.notes == []


def test_a_large_set_is_refined_on_a_sample(monkeypatch):
    monkeypatch.setattr(trial, "SAMPLE_WINDOWS", 3000)
    planted = plant(width=15, mismatches=3, sequences=200, length=100)
    [motif] = search("projection", planted.records.encoded(), mismatches=3, strands="given").motifs
    assert (motif.consensus, len(motif.sites)) == (planted.consensus, 200)


def test_a_projection_too_long_to_list_is_hashed():
    planted = plant(width=30, mismatches=2, sequences=10, length=100)
    result = search(
        "projection", planted.records.encoded(), width=30, mismatches=2, projection_size=20, strands="given"
    )
    assert result.motifs[0].consensus == planted.consensus


def test_finds_two_different_motifs():
    first, second = (plant(width=12, mismatches=2, sequences=15, length=100, seed=seed) for seed in (1, 2))
    rows = [(a + b).decode() for a, b in zip(first.records.letters, second.records.letters, strict=True)]
    result = search("projection", SequenceSet.from_strings(rows), width=12, mismatches=2, motifs=2, strands="given")
    assert {motif.consensus for motif in result.motifs} == {first.consensus, second.consensus}


def test_says_when_the_best_is_only_chance():
    result = search("projection", SequenceSet.from_strings(random_strings(1, 10, 200)), trials=5)
    assert result.details["trials run"] == 5
    assert "Chance alone" in result.notes[0]


@pytest.mark.parametrize("values", [{"projection_size": 12}, {"bucket_threshold": 21}])
def test_refuses_a_plan_that_cannot_work(values):
    with pytest.raises(ParameterError) as caught:
        Parameters(mismatches=4, **values).prepared(CHALLENGE)
    assert caught.value.parameter in values
