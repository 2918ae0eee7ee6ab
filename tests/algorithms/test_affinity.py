from dataclasses import replace

import numpy as np
import pytest

from motiftui.algorithms.affinity.account import Account
from motiftui.algorithms.affinity.fitting.energies import Objective, Terms
from motiftui.algorithms.affinity.fitting.examples import learn_from_control, learn_from_scores
from motiftui.algorithms.affinity.fitting.kmers import build_tables, gather_weights
from motiftui.algorithms.affinity.fitting.selection import Fit
from motiftui.algorithms.affinity.model import text as text_module
from motiftui.algorithms.affinity.model.binding import BindingModel
from motiftui.algorithms.affinity.model.composition import TERMS
from motiftui.algorithms.affinity.model.modes import POSITIONS
from motiftui.algorithms.affinity.model.text import Text
from motiftui.algorithms.search import search
from motiftui.datasets.groups.find import with_groups
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.motif import best_letters
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests import nulls
from tests.benchmarks.calibration.affinity import fit_null
from tests.binding import ACTIVATOR, REPRESSOR, random_model, reporter_assay
from tests.data import random_strings
from tests.naive import affinity as naive

AWKWARD = SequenceSet.from_strings([*random_strings(1, 2, 30, "ACGTACGTN"), "ACG", "", *random_strings(2, 1, 70)])


def spells(motif, word):
    letters = best_letters(motif.matrix, DNA)
    return word[1:-1] in f"{letters} {DNA.reverse_complement(letters)}"


def predict(result, texts):
    return BindingModel.from_arrays(result.model).predict(SequenceSet.from_strings(texts), Context())


@pytest.mark.parametrize("both_strands", [True, False])
def test_the_sums_are_those_of_every_window_and_word(both_strands):
    model = random_model(1, both_strands=both_strands)
    sums = model.measure(AWKWARD, Text.spell(AWKWARD, 30, Context()))
    for index in range(len(AWKWARD)):
        codes = AWKWARD[index]
        expected = [naive.affinity(row, codes, both_strands, len(codes) == 30) for row in model.modes.values]
        assert sums.affinities[index] == pytest.approx(expected, rel=1e-4)
        assert sums.kmers[index] == pytest.approx(naive.kmer_sum(model.kmers, codes), abs=1e-4)


def test_a_model_that_is_not_oriented_scores_both_strands_alike():
    model, texts = random_model(2, oriented=False), random_strings(3, 5, 50, "ACGTACGTN")
    model.modes.values[:, POSITIONS] = 0
    strands = [SequenceSet.from_strings(each) for each in (texts, map(DNA.reverse_complement, texts))]
    assert model.predict(strands[0], Context()) == pytest.approx(model.predict(strands[1], Context()), abs=1e-4)


@pytest.mark.parametrize("rivals", [True, False])
@pytest.mark.parametrize("kind", ["odds", "linear", "saturating"])
def test_gradients_agree_with_finite_differences(kind, rivals):
    sequences, rng = with_groups(reporter_assay(1, 60, 30)), np.random.default_rng(1)
    if kind == "odds":
        examples = learn_from_control(sequences, None, 1, Context()).motifs.whole
    else:
        scores = sequences.scores if kind == "linear" else np.exp(sequences.scores)
        examples = learn_from_scores(replace(sequences, scores=scores), 1, Context()).motifs.whole
    assert examples.link.kind == kind
    fit = Fit.of(examples, random_model(3).modes, Terms(True, True, True))
    objective = Objective(
        examples, fit.features[:, :TERMS], fit.sums, fit.modes, None if rivals else fit.effects, fit.terms
    )
    point = rng.normal(0, 0.3, objective.size)
    gradient = objective(point)[1]
    for indices in np.array_split(np.arange(objective.size), 60):
        direction = np.zeros(objective.size)
        direction[indices] = 0.01 * rng.normal(size=len(indices))
        difference = (objective(point + direction)[0] - objective(point - direction)[0]) / 2
        assert gradient @ direction == pytest.approx(difference, rel=0.003, abs=1e-4)


@pytest.mark.parametrize("mirror", [0, 0.4, 1])
def test_the_kmer_gradient_is_the_transpose_of_the_kmer_term(mirror):
    rng, text = np.random.default_rng(1), Text.spell(AWKWARD, 30, Context())
    weights, pulls = (rng.normal(size=size).astype(np.float32) for size in (3 * 4**8, len(text)))
    expected = pulls @ text.sum_pairs(build_tables(weights, mirror))
    assert weights @ gather_weights(text.spread_pairs(pulls), mirror) == pytest.approx(expected, rel=1e-3)


def test_an_activator_and_a_repressor_get_their_signed_effects_despite_outliers_and_gaps():
    sequences = reporter_assay(1)
    sequences.scores[:10], sequences.scores[10] = np.nan, 1e4
    result = search("affinity", sequences)
    activator, repressor = result.motifs
    assert spells(activator, ACTIVATOR)
    assert spells(repressor, REPRESSOR)
    assert [motif.details["effect"] for motif in result.motifs] == pytest.approx([2, -1.5], abs=0.35)
    assert result.notes == ["10 sequences with no score did not count in the fit."]
    holders = {index for index in range(len(sequences)) if ACTIVATOR in sequences.text(index)}
    assert len(holders ^ set(activator.sites["sequence"])) < 0.1 * len(holders)
    fresh = reporter_assay(2)
    assert np.corrcoef(predict(result, map(fresh.text, range(len(fresh)))), fresh.scores)[0, 1] > 0.85


def test_the_account_credits_each_term_and_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(text_module, "_BLOCK_LETTERS", 10_000)
    one, two = (search("affinity", reporter_assay(3), threads=threads) for threads in (1, 2))
    composition, first, motifs, full = (step.explained for step in Account.from_details(one.details).steps)
    assert composition + 0.2 < first < motifs - 0.15
    assert 0.7 < full < 0.88  # the noise is 16% of the variance
    assert all(np.array_equal(one.model[name], two.model[name]) for name in one.model)


def test_kmers_take_up_what_no_motif_explains():
    rng, sequences = np.random.default_rng(1), SequenceSet.from_strings(random_strings(1, 3000, 30))
    words = np.lib.stride_tricks.sliding_window_view(sequences.codes.reshape(-1, 30), 4, axis=1) @ [64, 16, 4, 1]
    result = search("affinity", replace(sequences, scores=rng.normal(size=256)[words].sum(axis=1)), motifs=1)
    *_, motifs, full = Account.from_details(result.details).steps
    assert full.explained > motifs.explained + 0.3


def test_a_bias_along_the_sequence_is_learned():
    rng = np.random.default_rng(1)
    starts = rng.integers(33, size=1500)
    has_site = rng.random(1500) < 0.5
    texts = [
        nulls.overwrite(rng, nulls.random_dna(rng, 40), ACTIVATOR * int(has), start)
        for start, has in zip(starts, has_site, strict=True)
    ]
    scores = 100 * np.exp(rng.normal(0, 0.2, 1500)) * (1 + has_site * 20 * np.exp(-starts / 10))
    result = search("affinity", replace(SequenceSet.from_strings(texts), scores=scores))
    flanks = random_strings(2, 50, 32)
    early, late = (predict(result, [text[:at] + ACTIVATOR + text[at:] for text in flanks]).mean() for at in (2, 30))
    assert early == pytest.approx(1770, rel=0.3)
    assert late == pytest.approx(200, rel=0.3)


@pytest.mark.parametrize("with_control", [False, True])
def test_a_set_is_told_from_its_shuffles_or_an_earlier_cycle(with_control):
    targets = nulls.null_set(nulls.copies, 1, 400, 30, ACTIVATOR, 0.6)
    context = Context(sets={"control": nulls.null_set(nulls.clean, 2, 800, 30)} if with_control else {})
    result = search("affinity", targets, context)
    assert spells(result.motifs[0], ACTIVATOR)
    assert 0.7 < Account.from_details(result.details).steps[-1].auroc < 0.9


@pytest.mark.parametrize("task", ["scores", "skewed scores", "control"])
@pytest.mark.parametrize("null", [nulls.near_copies, nulls.overlaps, nulls.unequal_lengths, nulls.masked])
def test_no_motif_and_no_skill_where_there_is_nothing_to_learn(null, task):
    result = fit_null(null, task, 1, 300)
    assert not result.motifs
    assert "no better than chance" in result.notes[-1]


def test_shuffled_scores_hide_a_real_motif():
    sequences = reporter_assay(4)
    result = search("affinity", replace(sequences, scores=np.random.default_rng(1).permutation(sequences.scores)))
    assert not result.motifs
    assert Account.from_details(result.details).steps[-1].explained < 0.02


@pytest.mark.parametrize(
    ("scores", "values", "cause"),
    [
        (np.ones(50), {}, "Every sequence has the score 1"),
        (np.full(50, np.nan), {}, "30 unrelated sequences with a score"),
        (None, {"learn": "scores"}, "--scores COLUMN"),
    ],
)
def test_scores_that_teach_nothing_are_refused(scores, values, cause):
    with pytest.raises(InputError, match=cause):
        search("affinity", replace(reporter_assay(1, 50), scores=scores), **values)


@pytest.mark.parametrize("length", [2, 6])
@pytest.mark.parametrize("scores", [None, np.arange(40.0), np.eye(40)[0]])
def test_the_smallest_sets_give_finite_predictions(scores, length):
    texts = random_strings(1, 40, length)
    sequences = replace(SequenceSet.from_strings(texts), scores=scores, groups=np.arange(40, dtype=np.int32))
    assert np.isfinite(predict(search("affinity", sequences), texts)).all()
