"""A quick slice of tests/benchmarks/calibration/methods.py, and the cases that once went wrong."""

from dataclasses import replace

import numpy as np
import pytest

from motiftui.algorithms.common.notes import Verdict
from motiftui.algorithms.common.scoring.score import score_motifs
from motiftui.algorithms.search import search
from motiftui.formats.storage.motifs import PackedMotif
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context, Reporter
from motiftui.stats.significance import is_significant
from tests import nulls
from tests.benchmarks.calibration.methods import PEPTIDE, WORD, first_scores, holds_word, significant_motifs

QUICK = {"motifs": 1, "max_width": 20}


@pytest.mark.parametrize(
    "generator", [nulls.near_copies, nulls.overlaps, nulls.repeats, nulls.mixed_gc, nulls.homologues]
)
def test_meme_finds_a_planted_motif_and_nothing_without_it(generator):
    word = PEPTIDE if generator is nulls.homologues else WORD
    assert not significant_motifs("meme", nulls.null_set(generator, 6, 40, 100), **QUICK)
    sequences = nulls.null_set(generator, 6, 40, 100, word, 0.6)
    (motif,) = significant_motifs("meme", sequences, **QUICK)
    assert holds_word(motif, word)
    holders = {index for index in range(len(sequences)) if word in sequences.text(index)}
    assert holders <= set(motif.sites["sequence"].tolist())


@pytest.mark.parametrize("algorithm", ["em", "greedy", "exact", "speller", "weeder", "teiresias", "sample-driven"])
def test_copies_add_no_evidence_but_get_their_sites(algorithm):
    rows = nulls.clean(np.random.default_rng(1), 12, 60, "TGACCGTC", 1)
    values = {"width": 8}
    if algorithm in ("exact", "speller", "weeder"):
        values |= {"mismatches": 0, "quorum": "100%"}
    elif algorithm == "teiresias":
        values = {"quorum": "100%"}
    once, thrice = (search(algorithm, SequenceSet.from_strings(rows * n), **values).motifs[0] for n in (1, 3))
    assert thrice.log10_evalue == pytest.approx(once.log10_evalue, abs=0.01)
    assert len(thrice.sites) == 3 * len(once.sites)


def test_a_transposon_with_indels_is_masked_for_a_classic_method():
    rng = np.random.default_rng(1)
    ancestor, texts = nulls.random_dna(rng, 140), nulls.clean(rng, 50, 200)
    for index in range(14):
        copy = "".join(letter * rng.choice(3, p=[0.02, 0.96, 0.02]) for letter in nulls.mutate(rng, ancestor, 0.25))
        texts[index] = nulls.overwrite(rng, texts[index], copy)
    result = search("meme", SequenceSet.from_strings(texts), motifs=1)
    assert not any(is_significant(motif.log10_evalue) for motif in result.motifs)
    assert any("long repeat" in note for note in result.notes)


def test_without_a_test_the_verdict_goes_and_other_notes_stay():
    row = nulls.random_dna(np.random.default_rng(1), 60)
    assert any(isinstance(note, Verdict) for note in search("meme", nulls.null_set(nulls.clean, 1, 5, 60)).notes)
    notes = search("em", SequenceSet.from_strings([row] * 3), width=40, motifs=2).notes
    assert not any(isinstance(note, Verdict) for note in notes)
    assert "too little unmasked sequence" in notes[0]


def test_a_cancelled_run_would_keep_sites_that_index_the_whole_set():
    class Keeper(Reporter):
        def found(self, motifs):
            self.motifs = motifs

    rows, keeper = nulls.clean(np.random.default_rng(1), 10, 60, WORD, 1), Keeper()
    sequences = SequenceSet.from_strings(row for row in rows for _ in range(2))
    search("em", sequences, Context(report=keeper), strands="given")
    assert {sequences.text(*site[:3]) for site in keeper.motifs[0].sites.tolist()} == {WORD}


def test_a_word_that_the_default_control_shares_is_not_significant():
    targets = nulls.null_set(nulls.clean, 1, 60, 60, WORD, 0.5)
    for control_word in ("", WORD):
        control = nulls.null_set(nulls.clean, 2, 600, 60, control_word, 0.5)
        found = significant_motifs("meme", replace(targets, default_control=control), **QUICK)
        assert bool(found) == (not control_word)


def with_poly_a(seed, count, length, word=""):
    rng = np.random.default_rng(seed)
    rows = [nulls.overwrite(rng, row, "A" * 30) for row in nulls.clean(rng, count, length)]
    for _ in range(6):
        rows = nulls.plant(rng, rows, word, 1)
    return SequenceSet.from_strings(rows)


@pytest.mark.parametrize(
    ("algorithm", "values"),
    [
        ("speller", {"count": "occurrences", "width": 8, "mismatches": 1}),
        ("weeder", {"max_width": 8}),
        ("teiresias", {"support": "occurrences", "quorum": "8"}),
    ],
)
def test_a_run_of_one_letter_is_one_occurrence(algorithm, values):
    first = search(algorithm, with_poly_a(1, 2, 600, "TGACCGTC"), **values).motifs[0]
    assert holds_word(first, "TGACCGTC")


@pytest.mark.parametrize(
    ("algorithm", "values"),
    [("em", {}), ("em", {"columns": "NNNNNNNN"}), ("gibbs", {"motifs": 1, "width": 8}), ("greedy", {"beam": 100})],
)
def test_a_motif_in_three_sequences_of_ten_is_significant(algorithm, values):
    sequences = nulls.null_set(nulls.clean, 1, 400, 80, "TGACCGTC", 0.3)
    motif = search(algorithm, sequences, **values).motifs[0]
    assert holds_word(motif, "TGACCGTC")
    assert motif.log10_evalue < -50
    assert len(motif.sites) < 200
    assert len(search(algorithm, sequences, model="oops", **values).motifs[0].sites) == 400


def test_scores_on_noise_are_those_of_chance_and_a_real_motif_keeps_its_own():
    noise = first_scores("em", range(20), 30, 60)
    assert np.mean([score.auroc for score in noise]) == pytest.approx(0.5, abs=0.035)
    assert sum(score.log10_pvalue is not None for score in noise) <= 1
    planted = first_scores("em", range(5), 60, 60, WORD)
    assert np.mean([score.auroc for score in planted]) == pytest.approx(0.75, abs=0.06)
    assert all(is_significant(score.log10_pvalue) for score in planted)


def test_a_weak_motif_gets_no_credit_for_a_strong_one():
    sequences = nulls.null_set(nulls.clean, 1, 60, 60, WORD, 1)
    strong, weak = score_motifs(search("em", sequences, motifs=2).motifs, sequences)
    assert strong.score.auroc > 0.95
    assert weak.score.auroc < 0.62


def test_a_fitted_pvalue_of_an_old_run_is_absent():
    sequences = nulls.null_set(nulls.clean, 1, 20, 60, WORD, 1)
    (motif,) = score_motifs(search("em", sequences).motifs, sequences)
    old = replace(motif, score=replace(motif.score, held_out=False))
    assert PackedMotif.of(motif).unpack().score.log10_pvalue < -5
    assert PackedMotif.of(old).unpack().score.log10_pvalue is None


def test_a_kinase_motif_has_its_wildcard_and_no_flanks():
    rng = np.random.default_rng(1)
    rows = [nulls.random_letters(rng, 15, PROTEIN.letters) for _ in range(200)]
    sequences = SequenceSet.from_strings(
        (f"{row[:4]}RR{row[6]}{rng.choice([*'ST'])}{row[8:]}" for row in rows), PROTEIN
    )
    motif = search("meme", sequences, motifs=1).motifs[0]
    assert (motif.consensus, motif.width) == ("RRx[ST]", 4)
    assert search("meme", sequences, motifs=1, width=7).motifs[0].width == 7
    assert search("meme", sequences, motifs=1, min_width=6).motifs[0].width == 6


def test_a_wide_patterns_matrix_is_stored_small_and_whole():
    row = nulls.random_letters(np.random.default_rng(1), 60, PROTEIN.letters)
    motif = search("teiresias", SequenceSet.from_strings([row] * 3, PROTEIN)).motifs[0]
    packed = PackedMotif.of(motif)
    assert len(packed.matrix) < motif.matrix.nbytes / 10
    assert np.array_equal(packed.unpack().matrix, motif.matrix)


@pytest.mark.parametrize("algorithm", ["meme", "gibbs"])
def test_the_adapters_of_reads_are_not_taken_for_a_repeat(algorithm):
    rng = np.random.default_rng(1)
    head, tail = nulls.clean(rng, 2, 24)
    reads = [head + insert + tail for insert in nulls.clean(rng, 120, 24, WORD, 0.4)]
    (motif,) = significant_motifs(algorithm, SequenceSet.from_strings(reads), motifs=1, max_width=14)
    assert holds_word(motif, WORD)


@pytest.mark.parametrize("algorithm", ["meme", "discover"])
def test_two_motifs_a_fixed_distance_apart_are_not_taken_for_a_repeat(algorithm):
    rng, words = np.random.default_rng(1), ("TGACTCAGC", "AGATAAGG")
    texts = nulls.clean(rng, 150, 100)
    texts[:60] = [nulls.overwrite(rng, text, nulls.random_dna(rng, 26).join(words)) for text in texts[:60]]
    motifs = significant_motifs(algorithm, SequenceSet.from_strings(texts), motifs=2)
    assert all(any(holds_word(motif, word) for motif in motifs) for word in words)
