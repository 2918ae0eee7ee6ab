import numpy as np
import pytest

from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.em.model import Estimates, OopsModel
from motiftui.algorithms.em.spec import Parameters
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.formats.sequences.records import read_records
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.matrices import reverse_complement
from motiftui.model.motif import best_letters
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests.answers import Recorder, assert_sound, crp_sites_found, spans, two_blocks
from tests.data import SAMPLES, random_strings, sample_set
from tests.naive import meme as naive


@pytest.mark.parametrize("strands", ["given", "both"])
def test_one_iteration_with_a_gap_matches_its_slow_twin(strands):
    rows = random_strings(1, 6, 30, "ACGT" * 8 + "N")
    sequences = SequenceSet.from_strings([row[:end] for row, end in zip(rows, (30, 0, 8, 9, 22, 30), strict=True)])
    both, background = strands == "both", np.array([0.3, 0.2, 0.2, 0.3])
    model = OopsModel(WindowRatios(sequences, both), Parameters(width=3, second_width=4, min_gap=1, max_gap=3))
    matrix, gaps = np.random.default_rng(2).dirichlet(np.full(4, 20), 7), {1: 0.2, 2: 0.5, 3: 0.3}
    (ours,) = model.steps(Estimates(matrix, background, np.array([*gaps.values()])), 1)

    counts, gap_counts, likelihood = naive.expect_pairs(sequences, matrix, background, both, 3, gaps)
    letters = np.array(sequences.shape.letter_counts)
    outside = letters - counts.sum(axis=0)
    outside = 1 + ((outside + outside[::-1]) / 2 if both else outside)
    assert ours.matrix == pytest.approx(model.prior.matrix(counts), abs=1e-3)
    assert ours.gaps == pytest.approx(np.add(gap_counts, 0.5) / (sum(gap_counts) + 1.5))
    assert ours.background == pytest.approx(outside / outside.sum(), abs=1e-3)
    assert ours.log_likelihood == pytest.approx(likelihood + letters @ np.log(background / model.windows.background))


def test_the_crp_site_is_found_with_live_progress():
    records, recorder = read_records(SAMPLES / "crp.fa"), Recorder()
    result = search("em", records.encoded(), Context(1, recorder), width=22)
    assert_sound(result, records.encoded())
    assert crp_sites_found(result.motifs[0], records) >= 15
    assert result.motifs[0].log10_evalue < -7
    assert np.diff([0, *recorder.fractions, 1]).min() > -1e-9
    assert recorder.matrices
    assert [[each.sites.tolist() for each in kept] for kept in recorder.kept] == [
        [each.sites.tolist() for each in result.motifs]
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("blocks", [("TTGACA", "TATAAT"), ("GGCAT", "CTTGACGA")])
def test_two_blocks_and_each_site_s_gap_are_recovered(blocks, seed):
    sequences, truth = two_blocks(seed, blocks=blocks)
    result = search("em", sequences, width=len(blocks[0]), second_width=len(blocks[1]), min_gap=15, max_gap=19)
    assert_sound(result, sequences)
    (motif,) = result.motifs
    assert motif.details["blocks"] in (" ".join(blocks), DNA.reverse_complement(" ".join(blocks)))
    assert motif.consensus == motif.details["blocks"].replace(" ", "-N(15-19)-")
    assert motif.width == len("".join(blocks)) + motif.gap.commonest
    assert len(set(spans(motif)) & set(truth)) >= 25


def test_fixed_ignored_and_palindromic_columns_hold():
    (motif,) = search("em", sample_set("crp.fa"), columns="nKnRn......nnnnn", palindrome=True).motifs
    assert motif.matrix == pytest.approx(reverse_complement(motif.matrix))
    assert motif.matrix[5:11] == pytest.approx(np.tile(motif.background, (6, 1)))
    assert motif.matrix[1, :2].sum() == motif.matrix[3, 1::2].sum() == 0
    assert best_letters(motif.matrix, DNA)[1:5] == "GTGA"


def test_a_fixed_letter_steers_the_search_to_a_weaker_motif():
    (motif,) = search("em", sample_set("lipocalin.fa"), columns="XXXTDYXXXXXX").motifs
    assert best_letters(motif.matrix, motif.alphabet)[3:6] == "TDY"


def test_a_second_motif_avoids_the_first():
    motifs = search("em", sample_set("lipocalin.fa"), width=14, motifs=2).motifs
    first, second = sorted(motifs, key=lambda motif: motif.sites["start"][0])
    assert "GTW" in best_letters(first.matrix, first.alphabet)
    assert "TDY" in second.consensus


def test_threads_do_not_change_the_motif_of_a_large_set():
    planted = plant(width=12, mismatches=2, sequences=1500, length=100)
    one, two = (search("em", planted.records.encoded(), strands="given", threads=n).motifs[0] for n in (1, 2))
    assert best_letters(one.matrix, DNA) == planted.consensus
    assert one.sites.tobytes() == two.sites.tobytes()


@pytest.mark.parametrize("values", [{"width": 6}, {"width": 2, "min_gap": 1, "max_gap": 30}])
@pytest.mark.parametrize(
    "rows", [["ACGTTGCAAGGCTA"] * 5, ["A" * 30] * 3, ["", "ACG", "ACGTNACGGTCANN", "NTTGACCGTA", ""], ["ACGTAC"]]
)
def test_odd_sets(rows, values):
    sequences = SequenceSet.from_strings(rows)
    result = search("em", sequences, motifs=3, **values)
    assert result.motifs
    assert_sound(result, sequences)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"width": 11}, "known letters in a row"),
        ({"min_gap": 4, "max_gap": 2}, "above max-gap"),
        ({"min_gap": 30}, "longer than"),
        ({"second_width": 4}, "needs a gap"),
        ({"columns": "NN!N"}, "neither a dot"),
        ({"columns": "NNNN", "width": 5}, "one character for each column"),
        ({"columns": "NN..", "min_gap": 1}, "ignores every column"),
        ({"columns": "ANNA", "palindrome": True}, "cannot be a palindrome"),
        ({"width": 3, "second_width": 4, "max_gap": 2, "palindrome": True}, "same width"),
    ],
)
def test_refusals(values, message):
    with pytest.raises(InputError, match=message):
        search("em", SequenceSet.from_strings(["ACGTACGTAANACGTACGTAA"] * 2), **values)
