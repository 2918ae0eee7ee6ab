import json

import numpy as np
import pytest

from motiftui.algorithms.footprinter import run
from motiftui.algorithms.search import search
from motiftui.formats.trees import read_tree
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.results.report import site_texts
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.views.methods import footprinter as view
from tests.data import SAMPLES, public_path, public_set, random_strings, sample_set
from tests.evolution import EVERYWHERE, IN_MAMMALS, NEWICK, sample_files
from tests.naive.footprinter import grouped_solutions, opposite, solutions

SHAPES = [
    "(a,b)", "((a,b),c)", "(a,b,c)", "((a,b),(c,d))", "(a,(b,c,d))", "(a,b,c,d)", "((a,b),c,(d,e))", "(a,b,c,d,e)",
]  # fmt: skip
PLANTS = "(((((Cotton,Turnip),Pea),(Tobacco,Ice-plant)),(Wheat,Duckweed)),Larch);"


def footprint(sequences, newick, threads=1, **values):
    return search("footprinter", sequences, Context(threads, texts={"tree": newick}), tree="tree.nwk", **values)


def words_of(motif, sequences):
    words = dict(zip(motif.sites["sequence"].tolist(), site_texts(sequences, motif.sites), strict=True))
    return tuple(map(words.get, range(len(sequences))))


def random_case(seed, shapes, length):
    rng = np.random.default_rng(seed)
    shape = shapes[seed % len(shapes)]
    names = [letter for letter in shape if letter.isalpha()]
    newick = "".join(f":{rng.integers(1, 5)}{mark}" if mark in ",)" else mark for mark in shape)
    length += 5 - len(names)
    return random_strings(seed, len(names), length, "ACGTN", [0.45, 0.2, 0.1, 0.22, 0.03]), names, newick


@pytest.mark.parametrize(
    ("cases", "length", "losses", "strands"), [(160, 6, False, "given"), (64, 5, True, "given"), (32, 4, True, "both")]
)
def test_equals_brute_force(cases, length, losses, strands):
    total = 0
    for seed in range(cases):
        strings, names, newick = random_case(seed, SHAPES, length)
        width = 3 + (seed % 5 < 2)
        limit = seed // 8 % width
        tree, sequences = read_tree(newick, names), SequenceSet.from_strings(strings, names=names)
        spans = [min(2 + 3 * score, sum(tree.lengths)) for score in range(limit + 1)] if losses else None
        expected = solutions(strings, tree, width, limit, spans=spans, both_strands=strands == "both")
        result = footprint(
            sequences, newick, width=width, mismatches=limit, strands=strands, motifs=0, merge=False,
            spans=spans and ",".join(map(str, spans)),
        )  # fmt: skip
        found = {words_of(m, sequences): (m.details["parsimony score"], m.details["span"]) for m in result.motifs}
        assert result.details["solutions"] == len(result.motifs) == len(found)
        if strands == "both":
            assert not any(opposite(words) in found for words in found if opposite(words) != words)
            found |= {opposite(words): figures for words, figures in found.items()}
        assert found == expected, seed
        total += len(found)
    assert total > 2 * cases


def with_indels(strings, names, newick, limit, spans=None):
    sequences = SequenceSet.from_strings(strings, names=names)
    result = footprint(
        sequences, newick, width=3, mismatches=limit, indels=True, strands="given", motifs=0, merge=False,
        spans=spans and ",".join(map(str, spans)),
    )  # fmt: skip
    return {words_of(m, sequences): (m.details["parsimony score"], m.details["span"]) for m in result.motifs}


def test_indels_equal_brute_force():
    for seed in range(24):
        strings, names, newick = random_case(seed, SHAPES[:6], 2 if seed < 12 else 3)
        limit = 2 - (seed >= 12)
        expected = solutions(strings, read_tree(newick, names), 3, limit, indels=True)
        assert with_indels(strings, names, newick, limit) == expected, seed


def test_indels_with_losses_keep_the_widest_solutions_of_every_ancestor():
    lost = 0
    for seed in range(24):
        limit = 1 + (seed // 6 % 2)
        strings, names, newick = random_case(seed, SHAPES[:6], 4 - limit)
        tree = read_tree(newick, names)
        spans = [min(2 + 3 * score, sum(tree.lengths)) for score in range(limit + 1)]
        groups = grouped_solutions(strings, tree, 3, limit, indels=True, spans=spans)
        found = with_indels(strings, names, newick, limit, spans)
        assert found.items() <= {each for group in groups.values() for each in group.items()}, seed
        widest = solutions(strings, tree, 3, limit, indels=True, spans=spans)
        assert widest.items() <= found.items(), seed
        lost += sum(None in words for words in found)
    assert lost > 100


def test_the_small_example_has_three_solutions():
    strings = ["AGTCGTACGTGAC", "AGTAGACGTGCCG", "ACGTGAGATACGT", "GAACGGAGTACGT", "TCGTGACGGTGAT"]
    sequences = SequenceSet.from_strings(strings, names=["Human", "Chimp", "Rabbit", "Mouse", "Rat"])
    newick = "(((human,chimp),rabbit),(mouse,rat))"
    assert not footprint(sequences, newick, width=4, mismatches=0, strands="given").motifs
    result = footprint(sequences, newick, width=4, mismatches=1, strands="given")
    assert [words_of(motif, sequences) for motif in result.motifs if motif.details["parsimony score"] != 1] == []
    found = {words_of(motif, sequences): motif for motif in result.motifs}
    assert set(found) == {("ACGT",) * 3 + rest for rest in [("ACGG", "ACGG"), ("ACGT", "ACGG"), ("ACGT", "TCGT")]}
    either = footprint(sequences, newick, width=4, mismatches=1)
    assert {words_of(motif, sequences) for motif in either.motifs} == set(found)
    unmerged = footprint(sequences, newick, width=4, mismatches=1, merge=False)
    assert len(unmerged.motifs) == 5 and "In 2 regions a site is inverted" in unmerged.notes[0]
    assert [line.plain for line in view.render(result, found[("ACGT",) * 4 + ("TCGT",)], sequences)[:6]] == [
        "                       ACGT",
        "+-+-+- Human       7 + ACGT",
        "| | `- Chimp       6 + ACGT",
        "| `--- Rabbit     10 + ACGT",
        "`-+--- Mouse      10 + ACGT",
        "  `--- Rat         1 + tCGT",
    ]


def holders(result, sequences, word):
    """For each region, the species whose site holds the word on either strand."""
    return [
        {
            name
            for name, site in zip(sequences.names, words_of(motif, sequences), strict=True)
            if site and any(each in site for each in (word, *opposite([word])))
        }
        for motif in result.motifs
    ]


def test_losses_reveal_the_g_box_and_i_box_of_rbcs():
    sequences = public_set("classic/rbcS.fa")
    result = footprint(sequences, PLANTS, width=8, mismatches=1, losses=True)
    assert {"Cotton", "Pea", "Tobacco", "Ice-plant"} in holders(result, sequences, "CACGTGGC")
    assert max(map(len, holders(result, sequences, "GATAAG"))) >= 4
    short = footprint(sequences, PLANTS, width=6, mismatches=0, losses=True)
    assert set(sequences.names) - {"Larch"} in holders(short, sequences, "GATAAG")
    assert not footprint(sequences, PLANTS, width=8, mismatches=1).motifs


def test_the_serum_response_element_of_c_fos_is_in_all_six_species():
    sequences = public_set("footprint/FootPrinter.seq.fa")
    for losses in (False, True):
        result = footprint(sequences, public_path("footprint/tree_of_life").read_text(), width=10, losses=losses)
        assert set(sequences.names) in holders(result, sequences, "ACAGGATG")


def test_the_samples_are_the_generators():
    assert all((SAMPLES / name).read_text() == text for name, text in sample_files().items())


def test_windows_merge_into_the_planted_regions_on_any_threads():
    sequences = sample_set("orthologs.fa")
    assert EVERYWHERE in footprint(sequences, NEWICK).motifs[0].consensus
    result = footprint(sequences, NEWICK, losses=True)
    assert EVERYWHERE in result.motifs[0].consensus
    mammalian = next(motif for motif in result.motifs[:6] if IN_MAMMALS in motif.consensus)
    assert mammalian.details["species"] == 7
    again = footprint(sequences, NEWICK, threads=3, losses=True)
    assert json.dumps([m.details for m in again.motifs]) == json.dumps([m.details for m in result.motifs])
    assert "absent" in view.render(result, mammalian, sequences)[10].plain


@pytest.mark.parametrize(("odd", "losses"), [("GATTCACGCATAGC", False), ("GATTCACGTTCATAGC", True)])
def test_an_insertion_or_deletion_costs_one(odd, losses):
    sites = ["GATTCACGTCATAGC"] * 3 + [odd]
    strings = [f"{flank[:20]}N{site}N{flank[20:]}" for flank, site in zip(random_strings(1, 4, 40), sites, strict=True)]
    sequences = SequenceSet.from_strings(strings, names=list("abcd"))
    assert not footprint(sequences, "((a,b),(c,d))", width=15, mismatches=3).motifs
    motif = footprint(sequences, "((a,b),(c,d))", width=15, mismatches=1, indels=True, losses=losses).motifs[0]
    assert (words_of(motif, sequences), motif.consensus) == (tuple(sites), sites[0])
    assert motif.details["parsimony score"] == 1
    assert [row.replace("-", "") for row in motif.details["alignment"][1:]] == sites


def test_repeats_do_not_crowd_out_a_site(monkeypatch):
    monkeypatch.setattr(run, "_MOST_TRACED", 8000)
    repeats = random_strings(1, 4, 150, "AC", [0.9, 0.1])
    sites = ["GTGCTGGTCT", "GTGCTGGTCT", "GTGCTGTTCT", "GTGCTGGTGT"]
    sequences = SequenceSet.from_strings(map("N".join, zip(repeats, sites, strict=True)), names=list("abcd"))
    result = footprint(sequences, "((a,b),(c,d))", strands="given", motifs=0)
    assert result.details["solutions"] > 2000
    assert sites[0] in [motif.consensus for motif in result.motifs]
    assert "mask repeats" in result.notes[0]


def test_refusals(monkeypatch):
    sequences = SequenceSet.from_strings(random_strings(1, 3, 300), names=list("abc"))
    with pytest.raises(ParameterError, match="tree: is needed"):
        search("footprinter", sequences)
    with pytest.raises(InputError, match="no leaf for c"):
        footprint(sequences, "(a,b,d)")
    with pytest.raises(InputError, match="the set is protein"):
        footprint(sample_set("lipocalin.fa"), "(a,b)")
    with pytest.raises(ParameterError, match="needs 3 lengths"):
        footprint(sequences, "(a,b,c)", spans="1,2")
    with pytest.raises(ParameterError, match="total branch length of the tree, 3"):
        footprint(sequences, "(a,b,c)", spans="10,20,30")
    monkeypatch.setattr(run, "_MOST_CELLS", 1e5)
    with pytest.raises(InputError, match="run out of memory"):
        footprint(sequences, "(a,b,c)", width=5)


@pytest.mark.parametrize("indels", [False, True])
@pytest.mark.parametrize("third", ["NNNNNNNNNNNN", "ACG", ""])
def test_a_species_with_no_window_is_a_loss(third, indels):
    sequences = SequenceSet.from_strings(["GATTCACGTCAT", "GATTCACGTCAT", third], names=list("abc"))
    assert not footprint(sequences, "(a,(b,c))", indels=indels).motifs
    assert footprint(sequences, "(a,(b,c))", indels=indels, losses=True).motifs[0].consensus == "GATTCACGTCAT"
