from itertools import combinations

import numpy as np
import pytest

from motiftui.api import find_motifs
from motiftui.datasets.groups.find import find_groups, with_groups
from motiftui.datasets.groups.sampling import assign_folds, representative_indices, representatives
from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin
from tests import nulls
from tests.nulls import mutate, null_set, overwrite, random_dna, random_letters


def count_groups(texts, alphabet=DNA):
    return find_groups(SequenceSet.from_strings(texts, alphabet)).max() + 1


def slow_groups(texts, shared=50):
    """Single linkage of every pair with a long word in common, on either strand."""
    words = [
        {
            strand[at : at + shared]
            for strand in (text, DNA.reverse_complement(text))
            for at in range(len(text) - shared + 1)
        }
        for text in texts
    ]
    groups = list(range(len(texts)))
    for first, second in combinations(range(len(texts)), 2):
        if words[first] & words[second]:
            low, high = sorted((groups[first], groups[second]))
            groups = [low if each == high else each for each in groups]
    return np.unique(groups, return_inverse=True)[1].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_groups_are_those_of_comparing_every_pair(seed):
    rng = np.random.default_rng(seed)
    texts = [DNA.reverse_complement(text) if rng.random() < 0.5 else text for text in nulls.overlaps(rng, 40, 100)]
    rng.shuffle(texts)
    assert find_groups(SequenceSet.from_strings(texts)).tolist() == slow_groups(texts)


@pytest.mark.parametrize("generator", [each for each in nulls.DNA_NULLS if each is not nulls.repeats])
@pytest.mark.parametrize("count", [20, 500])
def test_there_is_a_group_for_each_independent_sequence_even_with_a_long_motif(generator, count):
    groups = find_groups(null_set(generator, 1, count, 100, "TTCAGCACCATGGACAGCGCC", 0.9))
    assert count * 0.99 <= groups.max() + 1 <= count


def test_diverged_copies_of_a_repeat_and_homologous_proteins_are_groups():
    sizes = np.bincount(find_groups(null_set(nulls.repeats, 1, 1000, 100)))
    assert sizes.max() > 170 and np.sort(sizes)[-2] == 1
    assert find_groups(null_set(nulls.homologues, 1, 40, 200)).max() + 1 == 40


@pytest.mark.parametrize("unit", ["T", "TG", "GGAAT"])
def test_a_simple_repeat_is_no_kinship(unit):
    rng = np.random.default_rng(1)
    texts = nulls.plant(rng, nulls.clean(rng, 200, 100), (unit * 60)[:60], 0.4)
    assert count_groups(texts) >= 197


def test_a_family_and_a_constant_linker_leave_only_copies_grouped():
    rng = np.random.default_rng(1)
    ancestor, linker = random_letters(rng, 200, PROTEIN.letters), random_dna(rng, 45)
    family = [mutate(rng, ancestor, 0.3, PROTEIN.letters) for _ in range(12)]
    assert count_groups([*family, mutate(rng, family[0], 0.03, PROTEIN.letters)], PROTEIN) == 12
    reads = [random_dna(rng, 40) + linker for _ in range(100)]
    assert count_groups(reads + reads[:10]) == 100


def test_peaks_that_overlap_by_one_letter_are_a_group():
    sequences = null_set(nulls.clean, 1, 8, 100)
    starts = [("a", 500), ("a", 0), ("b", 50), ("a", 99), ("a", 199), ("c", 0), ("c", 900), ("a", 450)]
    assert find_groups(sequences, [Origin(*each) for each in starts]).tolist() == [0, 1, 2, 1, 3, 4, 5, 0]


def test_a_repeat_in_long_sequences_is_kept_once_and_costs_no_sequence():
    rng = np.random.default_rng(1)
    repeat = random_dna(rng, 300)
    texts = [overwrite(rng, random_dna(rng, 2000), mutate(rng, repeat, 0.1), 700) for _ in range(100)]
    kept = representatives(SequenceSet.from_strings(texts)).codes.reshape(100, 2000) != DNA.unknown
    assert kept[0].all() and kept[1:, 700:1000].mean() < 0.01 and kept[:, :600].all()


def test_orthologues_keep_their_footprints():
    rng = np.random.default_rng(1)
    footprint = random_dna(rng, 80)
    texts = [overwrite(rng, random_dna(rng, 1000), mutate(rng, footprint, 0.05)) for _ in range(8)]
    assert representatives(SequenceSet.from_strings(texts)).codes.max() < DNA.unknown


@pytest.mark.parametrize("step", [10, 50])
def test_sliding_windows_keep_each_letter_about_once(step):
    region = random_dna(np.random.default_rng(1), 10_000)
    windows = SequenceSet.from_strings([region[start : start + 100] for start in range(0, 9901, step)])
    assert 9000 < sum(representatives(windows).shape.letter_counts) < 11_000


def test_a_group_stays_in_one_fold():
    sequences = with_groups(null_set(nulls.overlaps, 1, 100, 100))
    folds = assign_folds(sequences, 5, np.random.default_rng(1))
    assert len(set(zip(sequences.groups, folds, strict=True))) == 100
    assert np.bincount(folds[representative_indices(sequences)]).tolist() == [20] * 5


def test_empty_and_unknown_sequences_are_grouped_without_harm():
    assert find_groups(SequenceSet.from_strings(["", "ACGT", "NNNN", "", "A"])).tolist() == [0, 1, 2, 0, 3]


@pytest.mark.parametrize(("head", "tail"), [(23, 24), (0, 20), (18, 0)])
def test_the_primers_of_selex_reads_are_neither_kinship_nor_evidence(head, tail):
    rng = np.random.default_rng(head)
    first, last = random_dna(rng, head), random_dna(rng, tail)
    inserts = [random_dna(rng, 30) for _ in range(400)]
    reads = SequenceSet.from_strings([first + insert + last for insert in [*inserts, inserts[0]]])
    assert find_groups(reads).tolist() == [*range(400), 0]
    masked = SequenceSet.from_strings(["N" * head + insert + "N" * tail for insert in inserts])
    assert np.array_equal(representatives(reads).codes, masked.codes)


def test_discover_finds_a_motif_between_primers():
    rng = np.random.default_rng(1)
    first, last = random_dna(rng, 23), random_dna(rng, 24)
    inserts = [
        random_dna(rng, index % 20) + "ATGACTCATC" * (index % 4 == 0) + random_dna(rng, 30) for index in range(400)
    ]
    (motif,) = find_motifs([first + insert[:30] + last for insert in inserts], motifs=1).motifs
    assert motif.consensus in ("ATGACTCATC", "GATGAGTCAT")
