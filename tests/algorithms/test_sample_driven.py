import pytest

from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.scanning.scan import find_sites
from tests.data import sample_set
from tests.naive import words as naive


@pytest.mark.parametrize("objective", ["total", "greatest"])
def test_ranks_the_words_of_the_input_as_brute_force_does(objective):
    for seed in range(40):
        case = naive.random_case(seed)
        sequences, both = case.sequences, case.both_strands
        values = {"width": case.width, "strands": case.strands, "objective": objective}
        result = search("sample-driven", sequences, improve=False, motifs=0, **values)
        windows = (word for index in range(len(sequences)) for _, word in naive.windows(sequences, index, case.width))
        assert naive.spelled(result, both) == sorted({naive.canonical(w, sequences.alphabet, both) for w in windows})
        costs = naive.objective([motif.consensus for motif in result.motifs], sequences, both, objective).tolist()
        assert costs == sorted(costs) == [motif.details[f"{objective} distance"] for motif in result.motifs]

        word = search("sample-driven", sequences, **values).motifs[0].consensus
        near = [word[:i] + letter + word[i + 1 :] for i in range(case.width) for letter in sequences.alphabet.letters]
        own, *others = naive.objective([word, *near], sequences, both, objective)
        assert own <= min(*others, costs[0])


def test_improvement_reaches_a_motif_that_never_occurs():
    planted = plant(width=15, mismatches=3, sequences=20, length=200)
    sequences = planted.records.encoded()
    assert search("sample-driven", sequences, width=15, improve=False).motifs[0].consensus != planted.consensus
    motif = search("sample-driven", sequences, width=15).motifs[0]
    assert motif.consensus == planted.consensus
    assert len(find_sites(motif, sequences)) == len(motif.sites) == 20


def test_threads_do_not_change_the_motifs():
    one, three = (search("sample-driven", sample_set("lipocalin.fa"), threads=threads) for threads in (1, 3))
    assert [motif.consensus for motif in one.motifs] == [motif.consensus for motif in three.motifs]
