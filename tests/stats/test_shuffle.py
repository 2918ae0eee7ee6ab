import itertools
from collections import Counter

import pytest
from scipy import stats

from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.stats.nulls.shuffle import has_reading_frames, shuffle_sequences
from tests.data import coding_strings, random_strings


def words(text, k):
    return Counter(text[start : start + k] for start in range(len(text) - k + 1))


def texts(sequences):
    return [sequences.text(index) for index in range(len(sequences))]


@pytest.mark.parametrize(("alphabet", "k"), [(DNA, 1), (DNA, 2), (DNA, 3), (DNA, 4), (PROTEIN, 1), (PROTEIN, 2)])
def test_keeps_word_counts_and_unknown_letters(alphabet, k):
    unknown = alphabet.wildcard
    long = random_strings(1, 3, 300, alphabet.letters)
    strings = ["", "A", "AC", unknown * 3, long[0], unknown + long[1] + unknown * 2 + long[2][:7] + unknown]
    after = texts(shuffle_sequences(SequenceSet.from_strings(strings, alphabet), 1, k))
    assert after[4] != strings[4]
    for old, new in zip(strings, after, strict=True):
        for old_run, new_run in zip(old.split(unknown), new.split(unknown), strict=True):
            assert all(words(old_run, size) == words(new_run, size) for size in range(1, k + 1))


@pytest.mark.parametrize("k", [1, 2])
def test_every_arrangement_is_equally_likely(k):
    text = "ACAGCAAC"
    orders = {"".join(order) for order in itertools.permutations(text)}
    possible = {order for order in orders if words(order, k) == words(text, k) and order[: k - 1] == text[: k - 1]}
    seen = Counter(texts(shuffle_sequences(SequenceSet.from_strings([text]), 1, k, copies=8000)))
    assert seen.keys() == possible
    assert stats.chisquare(list(seen.values())).pvalue > 0.001


def test_the_seed_decides():
    sequences = SequenceSet.from_strings(random_strings(1, 2, 50))
    assert (
        texts(shuffle_sequences(sequences, 1))
        == texts(shuffle_sequences(sequences, 1))
        != texts(shuffle_sequences(sequences, 2))
    )


@pytest.mark.parametrize("k", [2, 3])
def test_a_period_keeps_the_words_of_each_frame(k):
    sequences = SequenceSet.from_strings(random_strings(1, 4, 400, "ACGT" * 20 + "N"))
    mixed = shuffle_sequences(sequences, 1, k, period=3)
    for index in range(4):
        texts = sequences.text(index), mixed.text(index)
        words = [[(at % 3, text[at : at + k]) for at in range(400) if "N" not in text[at : at + k]] for text in texts]
        assert words[0] != words[1]
        assert sorted(words[0]) == sorted(words[1])


def test_reading_frames_are_noticed():
    genes = SequenceSet.from_strings(coding_strings(1, 200, 150))
    assert has_reading_frames(genes)
    assert has_reading_frames(shuffle_sequences(genes, 1, period=3))
    assert not has_reading_frames(shuffle_sequences(genes, 1, 3))
    assert not has_reading_frames(SequenceSet.from_strings(["ACG"]))
