import re

import numpy as np
import pytest

from motiftui.algorithms.common.columns import site_counts
from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.em.starts import StartScreen
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.formats.sequences.records import read_records
from motiftui.model.alphabet import DNA, PROTEIN, RNA
from motiftui.model.errors import InputError
from motiftui.model.matrices import reverse_complement
from motiftui.model.motif import best_letters
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.comparison.accuracy import evaluate
from motiftui.stats.evalue import log10_evalue
from motiftui.stats.priors import Prior
from tests.answers import Recorder, assert_sound, crp_sites_found, spans
from tests.data import SAMPLES, public_set, random_strings, sample_set
from tests.naive.meme import best_matches


def shows(motif, pattern):
    word = best_letters(motif.matrix, motif.alphabet)
    return re.search(pattern, f"{word} {motif.alphabet.reverse_complement(word) if motif.alphabet.nucleic else ''}")


@pytest.mark.parametrize("both_strands", [False, True])
@pytest.mark.parametrize("columns", [range(14), [0, 1, 2, 5, 6, 7, 8, 9, 12, 13]])
def test_screening_aligns_each_sequence_s_best_match(columns, both_strands):
    strands = "both" if both_strands else "given"
    sequences = plant(width=14, mismatches=2, sequences=4, length=150, strands=strands).records.encoded()
    sequences.codes[[70, 200]] = DNA.unknown
    windows = WindowRatios(sequences, both_strands, np.full(4, 0.25))
    screen = StartScreen(windows, Prior(DNA, windows.background), np.array(columns), "oops", False)
    untied = []
    for start in np.flatnonzero(windows.weights(14))[::5]:
        substring = sequences.codes[start : start + 14]
        chosen, tied = best_matches(sequences, substring, columns, both_strands)
        if not tied:
            counts = np.eye(4)[chosen].sum(axis=0)
            (ours,) = screen.best_starts(substring[None])
            assert ours.counts.tolist() == counts.tolist()
            assert ours.log_ratio == pytest.approx((counts * np.log(counts.clip(1)))[columns].sum())
            untied.append((ours.log_ratio, substring))
    ratios, substrings = zip(*untied, strict=True)
    assert len(ratios) > 3
    assert screen.best_starts(np.array(substrings))[0].log_ratio == max(ratios)


def test_crp_comes_first_on_defaults_with_live_progress():
    records, recorder = read_records(SAMPLES / "crp.fa"), Recorder()
    sequences = records.encoded()
    result = search("meme", sequences, Context(1, recorder))
    assert_sound(result, sequences)
    first = result.motifs[0]
    assert crp_sites_found(first, records) >= 15
    counts = site_counts(sequences, first.sites, first.width)
    assert first.matrix == pytest.approx(counts / len(first.sites))
    assert first.log10_evalue == pytest.approx(log10_evalue(counts, first.background, sequences.lengths, "zoops", True))
    assert first.log10_evalue < -8
    assert [len(kept) for kept in recorder.kept] == [1, 2, 3]
    assert np.diff([0, *recorder.fractions, 1]).min() > -1e-9
    assert len({matrix.tobytes() for matrix in recorder.matrices}) > 10


def test_both_lipocalin_motifs_are_found_and_do_not_overlap():
    first, second, _ = search("meme", sample_set("lipocalin.fa")).motifs
    assert shows(first, "G.W")
    assert shows(second, "TDY")
    assert all(one[2] <= other[1] for one, other in zip(spans(first), spans(second), strict=True))


@pytest.mark.parametrize(
    ("name", "patterns"),
    [("lex0.s", ["CTGT.{8}ACAG"]), ("Klf1.fa", ["CC[AC]CACCC", "GATAA"])],
)
def test_classic_sets(name, patterns):
    motifs = search("meme", public_set(f"classic/{name}"), motifs=len(patterns), max_width=20).motifs
    assert all(shows(motif, pattern) for motif, pattern in zip(motifs, patterns, strict=True))
    assert all(motif.log10_evalue < -2 for motif in motifs)


@pytest.mark.parametrize("alphabet", [DNA, RNA, PROTEIN])
def test_width_and_site_count_are_recovered(alphabet):
    planted = plant(width=13, mismatches=1, sequences=30, length=90, quorum="20", alphabet=alphabet)
    sequences = planted.records.encoded()
    (motif,) = search("meme", sequences, motifs=1).motifs
    assert shows(motif, planted.consensus)
    assert evaluate(motif.sites, planted.sites, sequences.lengths).performance > 0.88
    assert len(search("meme", sequences, motifs=1, width=13, model="oops").motifs[0].sites) == 30


def test_anr_finds_repeats_within_one_long_sequence():
    planted = plant(width=16, mismatches=1, sequences=60, length=3000, strands="both")
    joined = SequenceSet.from_letters([b"".join(planted.records.letters)], DNA, ["one"])
    result = search("meme", joined, motifs=1, width=16)
    assert result.details["model"] == "anr"
    assert_sound(result, joined)
    found, truth = result.motifs[0].sites["start"], 3000 * planted.sites["sequence"] + planted.sites["start"]
    assert set(found) >= set(truth)
    assert len(found) <= 62


def test_a_rare_motif_in_a_large_set_is_the_same_on_any_number_of_threads():
    planted = plant(width=12, mismatches=1, sequences=1500, length=100, quorum="5%", strands="both")
    one, two = (search("meme", planted.records.encoded(), motifs=1, width=12, threads=n).motifs[0] for n in (1, 2))
    assert shows(one, planted.consensus)
    assert one.sites.tobytes() == two.sites.tobytes()


def test_palindromes_are_symmetric():
    (motif,) = search("meme", sample_set("crp.fa"), motifs=1, palindrome=True).motifs
    assert motif.matrix == pytest.approx(reverse_complement(motif.matrix))
    assert shows(motif, "GTGA.{6}TCAC")


def test_a_markov_background_sees_past_a_repeat():
    planted = plant(width=12, mismatches=1, sequences=40, length=100)
    rows = [letters.decode() + "CA" * 8 for letters in planted.records.letters]
    plain, markov = (
        search("meme", SequenceSet.from_strings(rows), motifs=1, width=12, markov_order=order).motifs[0]
        for order in (0, 3)
    )
    assert shows(markov, planted.consensus)
    assert shows(plain, "CACACACA")


@pytest.mark.parametrize(("count", "length"), [(20, 100), (2000, 10)])
def test_random_sequences_give_nothing_significant(count, length):
    sequences = SequenceSet.from_strings(random_strings(1, count, length))
    result = search("meme", sequences, motifs=1)
    assert min(result.motifs[0].log10_evalue, result.motifs[0].details["log10 E-value, unadjusted"]) > 0
    assert "by chance" in result.notes[0]


def test_a_short_common_motif_is_significant_and_the_list_is_in_e_value_order():
    planted = plant(width=6, mismatches=0, sequences=600, length=400, quorum="33%", strands="both")
    result = search("meme", planted.records.encoded(), motifs=2, width=6)
    first, second = result.motifs
    assert shows(first, planted.consensus)
    assert first.log10_evalue < -2 < 0 < min(first.details["log10 E-value, unadjusted"], second.log10_evalue)
    assert result.notes == []


def test_limits_on_sites_and_e_value():
    sequences = sample_set("crp.fa")
    assert 5 <= len(search("meme", sequences, motifs=1, width=20, min_sites=5, max_sites=8).motifs[0].sites) <= 8
    assert len(search("meme", sequences, motifs=5, width=20, evalue=0.01).motifs) == 1


@pytest.mark.parametrize("model", ["oops", "zoops", "anr"])
@pytest.mark.parametrize(
    "rows",
    [["ACGTTGCAAGGCTA"] * 5, ["A" * 30] * 3, ["", "ACG", "ACGTNACGGTCANN", "NTTGACCGTA", ""], ["ACGTAC", "ACGTAA"]],
)
def test_odd_sets(rows, model):
    sequences = SequenceSet.from_strings(rows)
    result = search("meme", sequences, model=model)
    assert result.motifs or (model, rows[0]) == ("anr", "A" * 30)  # a tandem repeat is background
    assert_sound(result, sequences)


@pytest.mark.parametrize(
    ("rows", "alphabet", "values", "message"),
    [
        (["ACGTACGTAA"], DNA, {"model": "oops"}, "use anr"),
        (["NNNNNNNN"] * 2, DNA, {}, "no known"),
        (["ACGNACGNACG"] * 2, DNA, {}, "no room"),
        (["ACG", "TTA"], DNA, {}, "longer than"),
        (["MKVLAAGW"] * 2, PROTEIN, {"palindrome": True}, "no complement"),
        (["MKVLAAGW"] * 2, PROTEIN, {"markov_order": 4}, "at most 3"),
        (["ACGTACGT"] * 3, DNA, {"min_sites": 3, "max_sites": 2}, "below min-sites"),
    ],
)
def test_refusals(rows, alphabet, values, message):
    with pytest.raises(InputError, match=message):
        search("meme", SequenceSet.from_strings(rows, alphabet), **values)


def test_hundreds_of_central_sites_grow_no_blank_flanks():
    (motif,) = search("meme", sample_set("peaks.fa"), motifs=1).motifs
    assert "N" not in motif.consensus[0] + motif.consensus[-1]
