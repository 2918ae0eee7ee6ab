"""The chain's draws, against the samplers' definitions."""

import itertools
from collections import Counter

import numpy as np
import pytest

from motiftui.algorithms.common.alignment.alignments import Alignment, Chain, PaddedSequences, Scoring
from motiftui.algorithms.common.alignment.chain_kernels import ABSENT, LAWRENCE, LINEAR, ODDS, ZOOPS
from motiftui.algorithms.common.em.background import NullModel
from motiftui.model.background import Background
from motiftui.model.sequences import SequenceSet
from tests.data import random_strings
from tests.naive.site_selection import lawrence_weights, relative_entropy

BACKGROUND = dict(zip("ACGT", (0.4, 0.1, 0.2, 0.3), strict=True))
FIXED = ["ACG", "ACG", "ATG"]  # each has room for one site only
FREE = "TTACGNATGCA" + "N" * 30 + "ACT"


def pad_strings(strings, both_strands=False, markov=None):
    """With the first string first."""
    sequences, background = SequenceSet.from_strings(strings), np.array(list(BACKGROUND.values()))
    shuffles = (
        PaddedSequences(sequences, both_strands, background, np.random.default_rng(seed), markov)
        for seed in itertools.count()
    )
    return next(padded for padded in shuffles if padded.order[0] == 0)


def drawn_shares(padded, scoring, mode, inverse_temperature=1.0):
    """Where the first update puts the first sequence's site, which is at 2 before."""
    start = Alignment(padded.layout.starts[:-1] + np.array([2, 0, 0, 0]), 3)
    chains = (Chain(padded, scoring, start, seed).run(mode, np.array([inverse_temperature])) for seed in range(6000))
    tally = Counter(max(int(chain.sites[0] - padded.layout.starts[0]), ABSENT) for chain in chains)
    return {place: count / tally.total() for place, count in tally.items()}


def normalised(weights):
    return pytest.approx({place: weight / sum(weights.values()) for place, weight in weights.items()}, abs=0.02)


@pytest.fixture(scope="module")
def candidates():
    return {start: FREE[start : start + 3] for start in range(len(FREE) - 2) if "N" not in FREE[start : start + 3]}


def test_lawrence_draws_by_q_over_p(candidates):
    padded = pad_strings([FREE, *FIXED])
    scoring = Scoring.from_predictive_update(padded.background, 4, 8.0)
    weights = dict(zip(candidates, lawrence_weights(FIXED, candidates.values(), BACKGROUND, 8.0), strict=True))
    assert drawn_shares(padded, scoring, ODDS) == normalised(weights)

    # P comes from the letters outside the sites, with one pseudocount each.
    outside = Counter(FREE.replace("ACG", "").replace("N", "") + "ACGT")
    everywhere = outside + Counter("".join(["ACG", *FIXED]))
    share = {letter: count / everywhere.total() for letter, count in everywhere.items()}
    ratio = {letter: share[letter] * (outside.total() + 1) / (outside[letter] + share[letter]) for letter in share}
    weights = {place: weights[place] * np.prod([ratio[c] for c in word]) for place, word in candidates.items()}
    assert drawn_shares(padded, scoring, LAWRENCE) == normalised(weights)

    none = (1 + 0.05 * 4) / (4 + 0.2 * 4) * (len(FREE) - 2)
    assert drawn_shares(padded, scoring, ZOOPS) == normalised(weights | {ABSENT: none})


def test_a_markov_background_takes_the_place_of_single_letters_in_p(candidates):
    singles, after = np.array([[*BACKGROUND.values()]]), np.random.default_rng(0).dirichlet([2] * 4, 4)
    padded = pad_strings([FREE, *FIXED], markov=NullModel(Background((singles, after))))
    weights = dict(zip(candidates, lawrence_weights(FIXED, candidates.values(), BACKGROUND, 8.0), strict=True))
    for place in candidates:
        for before, letter in itertools.pairwise(FREE[max(place - 1, 0) : place + 3].lstrip("N")):
            weights[place] *= BACKGROUND[letter] / after["ACGT".index(before), "ACGT".index(letter)]
    scoring = Scoring.from_predictive_update(padded.background, 4, 8.0)
    assert drawn_shares(padded, scoring, ODDS) == normalised(weights)
    climbed = Chain(padded, scoring, Alignment(padded.layout.starts[:-1].copy(), 3), 0).climb(shifts=False).best
    assert climbed.sites[0] - padded.layout.starts[0] == max(weights, key=weights.get)


def test_tempered_draws_follow_relative_entropy(candidates):
    padded = pad_strings([FREE, *FIXED])
    weights = {
        place: 2 ** (0.2 * 4 * relative_entropy([*FIXED, word], BACKGROUND)) for place, word in candidates.items()
    }
    assert drawn_shares(padded, padded.entropy, ODDS, 0.2) == normalised(weights)


def test_the_entropy_sampler_draws_in_proportion_to_relative_entropy(candidates):
    padded = pad_strings([FREE, FIXED[0]])
    chain = Chain(padded, padded.entropy, Alignment(padded.layout.starts[:-1].copy(), 3), 1)
    tally = Counter(int(chain.run(LINEAR, np.ones(3)).sites[0] - padded.layout.starts[0]) for _ in range(20_000))
    weights = {place: relative_entropy([FIXED[0], word], BACKGROUND) for place, word in candidates.items()}
    expected = {place: weight / sum(weights.values()) for place, weight in weights.items()}
    assert {place: count / 20_000 for place, count in tally.items()} == pytest.approx(expected, abs=0.008)


def test_a_phase_shift_frees_a_chain_that_single_moves_cannot():
    padded = pad_strings([row[:20] + "CGGCATGCCG" + row[20:] for row in random_strings(1, 12, 40)])
    shifted = Alignment(padded.layout.starts[:-1] + 23, 10)
    for shifts, start in ((False, 23), (True, 20)):
        climbed = Chain(padded, padded.entropy, shifted, 1).climb(shifts=shifts).best
        assert set(padded.sites_of(climbed)["start"]) == {start}
