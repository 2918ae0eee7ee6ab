import math
from itertools import product

import numpy as np
import pytest

from motiftui.algorithms.cosmo.alignment import translation_table
from motiftui.algorithms.cosmo.conservation import ConservationTest
from motiftui.algorithms.cosmo.model import CodonModel, Rates
from motiftui.algorithms.search import search
from motiftui.formats.trees import read_tree
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.views.methods import cosmo as view
from tests.data import sample_set
from tests.evolution import CODONS, IN_CODONS, NEWICK, SPECIES, genes
from tests.naive.cosmo import codon_scores, column_chance, score_law

COLUMNS = [["CTG", "CTG", "CTA", "CTG"], ["AAA", "AGA", "AAA", None], ["GGT", "GGT", "GCT", "GGC"]]


def cosmo(rows, newick=NEWICK, names=SPECIES, threads=1, **values):
    sequences = rows if isinstance(rows, SequenceSet) else SequenceSet.from_strings(rows, names=names)
    return search("cosmo", sequences, Context(threads, texts={"tree": newick}), tree="tree.nwk", **values)


@pytest.fixture
def small():
    codons = np.array([[CODONS.index(each) if each else 64 for each in column] for column in COLUMNS], np.uint8).T
    return CodonModel(read_tree("((a,b),c,d)", "abcd"), codons, translation_table(1)), codons


def test_likelihood_and_its_gradient(small):
    model, codons = small
    point = np.array([0.5, -1, 0.7, -1, -0.5, -2, 0, -1])
    cost, gradient = model.negative_log_likelihood(point)
    chances = model.transitions(Rates.from_point(point))[1]
    assert chances.sum(axis=2) == pytest.approx(1)
    assert model.usage @ chances[0] == pytest.approx(model.usage)
    assert cost == pytest.approx(-sum(math.log(column_chance(model, chances, column)) for column in codons.T))
    assert gradient == pytest.approx(
        [(model.negative_log_likelihood(point + step)[0] - cost) / 1e-6 for step in 1e-6 * np.eye(8)], abs=1e-3
    )


def test_pvalues_equal_those_of_listing_every_history(small):
    model, codons = small
    rates = Rates(2.0, 0.3, 0.5, np.array([0.5, 1, 0.3, 0.8, 1.2]))
    laws = [score_law(model, model.transitions(rates)[1], column) for column in codons.T]
    observed = [score for column in codons.T for score in codon_scores(model.tree, column)]
    windows = np.array([[0, 9], [0, 3], [1, 8], [2, 6], [5, 9]])
    figures = ConservationTest(model, rates, 40_000).test_windows(codons, windows, np.random.default_rng(1))
    outcomes = [
        ([score for scores, _ in choice for score in scores], math.prod(chance for _, chance in choice))
        for choice in product(*(law.items() for law in laws))
    ]
    for (start, end), (tail, score, expected) in zip(windows, figures, strict=True):
        assert score == sum(observed[start:end])
        assert 10**tail == pytest.approx(sum(p for s, p in outcomes if sum(s[start:end]) <= score), abs=0.01)
        assert expected == pytest.approx(sum(p * sum(s[start:end]) for s, p in outcomes), abs=0.03)


def test_the_planted_site_comes_first_on_any_threads():
    sequences = sample_set("coding.fa")
    result = cosmo(sequences, samples=500)
    best, second = result.motifs[:2]
    assert IN_CODONS[3:-3] in best.consensus
    assert best.log10_evalue < -2 < second.log10_evalue
    assert 0.05 < result.details["dN/dS"] < 0.25
    lines = [line.plain for line in view.render(result, best, sequences)]
    assert lines[2].index("P") == lines[3].index("CCCCGA") + 1
    again = cosmo(sequences, threads=3, samples=500)
    assert [motif.log10_evalue for motif in again.motifs] == [motif.log10_evalue for motif in result.motifs]


def test_conserved_amino_acids_and_biased_usage_are_no_site():
    evalues = []
    for seed in range(8):
        rows = genes(seed, 120, "ATGTGG" * 5, 50, omega=0.02 * (1 + seed), bias=seed / 4)
        evalues.append(cosmo(rows, samples=200, motifs=1).motifs[0].log10_evalue)
    assert sum(evalue < math.log10(0.05) for evalue in evalues) <= 1


def test_gaps_shift_sites_and_one_width_tries_every_start():
    rows = [row + "TAA" for row in genes(2, 80, IN_CODONS, 40)]
    rows[1] = "----" + rows[1][4:30] + "-" * 6 + rows[1][36:]
    rows[2] = rows[2][:129] + "NNN" + rows[2][132:]
    best = cosmo(rows, width=22, samples=200).motifs[0]
    starts = dict(best.sites[["sequence", "start"]].tolist())
    assert best.width == 22
    assert 117 <= starts[0] == starts[1] + 10 <= 125
    assert 2 not in starts


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["ATGGCCAAAG", "ATGGCCAAAG"], "out of frame: its 10 columns"),
        (["ATGGCCAAAGGG", "ATGGCCAAA"], "must be aligned"),
        (["ATGGCCAAAGGG", "ATGG---AAGGG"], "b is out of frame: a gap splits the codon at column 4"),
        (["ATGGCCAAAGGG", "ATGTGAAAAGGG"], "b is out of frame, or not coding: it has a stop codon at column 4"),
        (["ANNANNANN", "NNCNNCNNC"], "no whole codon"),
    ],
)
def test_input_out_of_frame_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        cosmo(rows, "(a,b)", ["a", "b"])


def test_identical_mitochondrial_genes_hold_nothing():
    result = cosmo(["ATGTGAAAAGGGCTC"] * 2, "(a,b)", ["a", "b"], genetic_code=2)
    assert all(motif.log10_evalue > 0 for motif in result.motifs)
    assert "No window" in result.notes[0]
