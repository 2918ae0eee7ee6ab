import json
from dataclasses import replace

import numpy as np
import pytest

from motiftui.algorithms.metameme.model import Element
from motiftui.algorithms.metameme.scoring import LinearHmm
from motiftui.algorithms.search import search
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet, complement
from motiftui.model.sites import make_sites
from motiftui.runtime.context import Context
from motiftui.views.methods import metameme as view
from tests.data import public_set, random_strings, sample_set
from tests.naive.metameme import best_score

UNIFORM = np.full(4, 0.25)
FIRST, SECOND = "GGATCACAGT", "CCTTAGGCAA"


def with_motifs(sequences, motifs, threads=1):
    return search("metameme", sequences, Context(threads, motifs={"run": motifs}), run="1")


def word(letters, *sites):
    matrix = 0.02 + 0.92 * np.eye(4)[["ACGT".index(letter) for letter in letters]]
    records, starts, strands = np.array(sites).reshape(-1, 3).T
    return Motif(letters, DNA, matrix, UNIFORM, make_sites(records, starts, starts + len(letters), strands))


def test_viterbi_equals_brute_force():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        motifs = [Motif("", DNA, rng.dirichlet([0.3] * 4, width), UNIFORM) for width in (2, 3)]
        chain = [
            Element(rng.integers(2), rng.choice([1, -1]), rng.uniform(0.5, 0.95), rng.uniform(0, 4)) for _ in "abc"
        ]
        sequences = SequenceSet.from_strings(random_strings(seed, 1, 2 + seed % 10, "AACCGGTTN"))
        score = LinearHmm(motifs, chain, True).decode(sequences, Context(), lambda share: None).scores[0]
        strands = sequences[0], complement(sequences[0][::-1])
        assert score == pytest.approx(max(best_score(codes, motifs, chain) for codes in strands))


def test_order_strands_and_spacing_come_from_the_runs_sites():
    motifs = [
        word(FIRST, (0, 30, 1), (1, 25, 1), (2, 10, -1), (3, 0, 1)),
        word(SECOND, (0, 16, -1), (1, 9, -1), (2, 25, 1), (3, 50, 1)),
        word(FIRST[2:], (0, 32, 1), (1, 27, 1)),
    ]
    usual = DNA.reverse_complement(SECOND) + "N" * 5 + FIRST
    rows = {
        "usual": "NN" + usual + "N" * 23,
        "reversed": DNA.reverse_complement(usual) + "N",
        "far": usual.replace("N", "NNNN"),
        "swapped": FIRST + "N" * 5 + DNA.reverse_complement("A" + SECOND[1:]),
        "empty": "",
    }
    sequences = SequenceSet.from_strings(rows.values(), names=list(rows))
    result = with_motifs(sequences, motifs)
    assert result.details["model"] == "[-2]-5-[1]"
    assert [(row["sequence"], row["diagram"]) for row in json.loads(json.dumps(result.details))["ranking"]] == [
        ("usual", "2-[-2]-5-[1]-23"),
        ("reversed", "0-[-1]-5-[2]-1"),
        ("far", "0-[-2]-20-[1]-0"),
        ("swapped", "0-[1]-15"),
        ("empty", "0"),
    ]
    assert result.motifs[0].sites[["start", "strand"]].tolist() == [(17, 1), (0, -1), (30, 1), (0, 1)]
    assert "leaves out 1 motif" in result.notes[0]
    assert view.render(result, result.motifs[0], sequences)[5].plain.endswith(
        "  --2222222222-----1111111111" + "-" * 23
    )


def test_motifs_without_sites_learn_their_order_from_the_set():
    motifs = [replace(word(letters), rule=Rule("word")) for letters in (FIRST, SECOND)]
    result = with_motifs(SequenceSet.from_strings([SECOND + "AAA" + FIRST] * 2), motifs)
    assert result.details["model"] == "[2]-3-[1]"
    assert "without sites" in result.notes[0]


def test_a_repeated_motif_is_chained_as_often_as_is_usual():
    motif = word(FIRST, *((record, 13 * copy, 1) for record, copies in enumerate([3, 3, 7]) for copy in range(copies)))
    assert with_motifs(SequenceSet.from_strings([FIRST]), [motif]).details["model"] == "[1]-3-[1]-3-[1]"


def test_half_of_the_dehydrogenases_rank_the_rest_above_their_shuffles():
    family = public_set("classic/adh.s")
    trained = search("metameme", family.subset(range(0, len(family), 2)), motifs=4)
    rest = family.subset(range(1, len(family), 2))
    result = with_motifs(rest, trained.motifs)
    assert result.details["sequences above every shuffle"] == len(rest)
    assert with_motifs(rest, trained.motifs, threads=3).details == result.details


def test_refusals():
    with pytest.raises(InputError, match="is DNA, but the sequences are protein"):
        with_motifs(sample_set("lipocalin.fa"), [word(FIRST, (0, 0, 1))])
    with pytest.raises(InputError, match="no motif with sites"):
        with_motifs(sample_set("crp.fa"), [word(FIRST)])
