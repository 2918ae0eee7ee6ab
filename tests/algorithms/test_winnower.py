import pytest

from motiftui.algorithms.search import search
from motiftui.algorithms.winnower import graph as graph_module
from motiftui.algorithms.winnower.spec import Parameters
from motiftui.datasets.plant import plant
from motiftui.model.alphabet import DNA, PROTEIN, parse_alphabet
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.shape import Shape
from tests.data import random_strings
from tests.naive import winnower as naive
from tests.naive import words as brute


def test_a_clique_with_no_centre_is_no_motif():
    result = search(
        "winnower", SequenceSet.from_strings(["AAAA", "GGAA", "TTAA"]), width=4, mismatches=1, strands="given"
    )
    assert (result.details["cliques found"], result.motifs) == (1, [])
    assert "has cliques" in result.notes[0]


@pytest.mark.parametrize("level", [1, 2, 3])
def test_one_clique_gives_abc(level):
    sequences = SequenceSet.from_strings(["abde", "afcg", "hbci", "jbck"], parse_alphabet("abcdefghijk"))
    result = search("winnower", sequences, width=3, mismatches=1, level=level)
    [motif] = result.motifs
    assert motif.consensus == "ABC"
    assert [sequences.text(*site[:3]) for site in motif.sites.tolist()] == ["ABD", "AFC", "HBC", "JBC"]
    assert (result.details["cliques found"], result.details["vertices in cliques"]) == (1, 4)


@pytest.mark.parametrize(
    ("count", "length", "width", "mismatches", "quorum"), [(5, 28, 10, 3, 5), (6, 30, 8, 2, 5), (5, 76, 8, 2, 5)]
)
def test_each_level_leaves_the_graph_that_its_definition_does(count, length, width, mismatches, quorum):
    sequences = SequenceSet.from_strings(random_strings(count, count, length))
    edges, cliques = [], []
    for level in (1, 2, 3):
        expected = naive.winnowed(sequences, width, mismatches, quorum, level)
        values = {"width": width, "mismatches": mismatches, "quorum": quorum, "level": level, "strands": "given"}
        details = search("winnower", sequences, **values, threads=level).details
        edges.append(sum(map(len, expected.values())) // 2)
        assert (details["vertices left"], details["edges left"]) == (len(expected), edges[-1])
        cliques.append(details["vertices in cliques"])
    assert cliques == [len(naive.in_cliques(expected, quorum))] * 3
    assert edges[0] > edges[1] >= edges[2] + (quorum == count)


@pytest.mark.parametrize("clique_steps", [5, 10**6])
def test_lists_what_brute_force_lists(monkeypatch, clique_steps):
    monkeypatch.setattr(graph_module, "_CLIQUE_STEPS", clique_steps)
    for seed in range(120):
        case = brute.random_case(seed)
        if case.quorum > 1:
            result = search(
                "winnower", case.sequences, width=case.width, mismatches=case.mismatches, quorum=case.quorum,
                strands=case.strands, level=1 + seed % 3, motifs=0,
            )  # fmt: skip
            assert brute.spelled(result, case.both_strands) == brute.motifs(*case), seed


@pytest.mark.parametrize(("width", "mismatches", "alphabet"), [(15, 4, DNA), (32, 9, DNA), (20, 7, PROTEIN)])
def test_finds_a_planted_motif(width, mismatches, alphabet):
    planted = plant(width=width, mismatches=mismatches, sequences=20, length=600, alphabet=alphabet)
    result = search("winnower", planted.records.encoded(), width=width, mismatches=mismatches, strands="given")
    assert [motif.consensus for motif in result.motifs] == [planted.consensus]
    assert result.details["vertices left"] < 100


def test_warns_where_a_level_is_too_weak():
    shape = Shape(DNA, 20, 12_000, 600, 600, (3000,) * 4)
    assert "Raise the level" in Parameters(mismatches=4, level=1, strands="given").cautions(shape)[0]
    assert Parameters(mismatches=4, strands="given").cautions(shape) == []


def test_refuses_a_graph_too_large_for_memory():
    with pytest.raises(InputError, match="Try exact"):
        Parameters().prepared(Shape(DNA, 5000, 10**6, 200, 200, (250_000,) * 4))


def test_copies_of_one_sequence_get_fewer_mismatches():
    result = search("winnower", SequenceSet.from_strings(random_strings(1, 1, 40) * 5))
    assert result.details["mismatches"] == 2
    assert len(result.motifs[0].sites) == 5
