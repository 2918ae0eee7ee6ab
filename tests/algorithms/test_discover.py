import json

import numpy as np
import pytest
from scipy import special

from motiftui.algorithms.common.seeds import WordCounter, WordShape
from motiftui.algorithms.discover.bayesian.kernels import score_columns
from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.variational import Posterior, fit_step
from motiftui.algorithms.discover.ranking import is_significant
from motiftui.algorithms.discover.spec import Parameters
from motiftui.algorithms.discover.symmetry import make_palindrome
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.model.alphabet import DNA, PROTEIN, RNA, parse_alphabet
from motiftui.model.motif import best_letters
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context, Reporter
from motiftui.scanning.masks import valid_windows
from motiftui.scanning.scan import find_sites
from motiftui.stats.comparison.similarity import align
from motiftui.stats.nulls.shuffle import shuffle_sequences
from tests.data import coding_strings, public_set, random_strings, sample_set
from tests.naive import discover as naive

FIRST, SECOND = "TGACGCATTG", "CCATAGGCTA"


def plant_words(seed, count, length, *words, alphabet=DNA, frequencies=None):
    """Each (word, share) is put in that share of the sequences, in a stretch of its own; a dot keeps the letter."""
    rng = np.random.default_rng(seed)
    rows = [list(text) for text in random_strings(seed, count, length, alphabet.letters, frequencies)]
    room = length // max(len(words), 1)
    for slot, (word, share) in enumerate(words):
        for row in rng.choice(count, int(share * count), replace=False):
            start = slot * room + rng.integers(room - len(word) + 1)
            is_reversed = alphabet == DNA and rng.random() < 0.5
            for column, letter in enumerate(DNA.reverse_complement(word) if is_reversed else word):
                if letter != ".":
                    rows[row][start + column] = letter
    return SequenceSet.from_strings(map("".join, rows), alphabet)


def resembles(motif, word):
    letters = motif.alphabet.letters
    columns = np.array([[letter in (code, ".") for code in letters] for letter in word], float)
    return align(motif.matrix, columns / columns.sum(axis=1, keepdims=True), motif.alphabet.nucleic).similarity >= 0.75


def significant_motifs(result):
    return [motif for motif in result.motifs if is_significant(motif) and not motif.score.flag]


@pytest.mark.parametrize("shape", [(3, 0, 3), (2, 5, 3)])
def test_words_are_counted_once_in_a_sequence(shape):
    strings = ["ACG", *random_strings(1, 30, 60, "AAACCGTTN")]
    sequences = SequenceSet.from_strings(strings)
    counts = WordCounter(sequences, [WordShape(*shape)]).count(WordShape(*shape), both_strands=False)
    digits = str.maketrans("ACGT", "0123")
    expected = {int(word.translate(digits), 4): count for word, count in naive.count_words(strings, *shape).items()}
    assert {word: counts[word] for word in np.flatnonzero(counts)} == expected


def test_evidence_and_sites_agree_with_trying_every_placement():
    sequences = SequenceSet.from_strings(["ACGACGACGTTCG", "TTACGNACGTCG"])
    priors = Priors(sequences, True, range(3, 4))
    matrix = 0.1 + 0.6 * np.eye(4)[:3]
    fit = fit_step(priors, Posterior.point_mass(matrix, ""))
    results = []
    for index in range(2):
        starts = np.flatnonzero(valid_windows(sequences, 3))
        starts = starts[(starts >= sequences.offsets[1]) == index]
        windows = sequences.codes[starts[:, None] + np.arange(3)]
        probabilities = sum(each[np.arange(3), windows].prod(axis=1) for each in (matrix, matrix[::-1, ::-1]))
        null = np.exp(priors.null.log_sums[starts + 3] - priors.null.log_sums[starts])
        places = 2 * priors.count_windows(3)[index]
        odds = probabilities / places / null / priors.null.weigh_alternatives(starts, 3)
        results.append(naive.sum_over_sites(starts, odds, 3, priors.count_priors))
    products = results[0][0] * results[1][0]
    assert fit.evidence == pytest.approx(np.log(products.mean()), abs=0.02)  # the weakest windows are left out
    best = products.argmax()
    probabilities = np.concatenate([parts[best] / ratios[best] for ratios, parts in results])
    found = np.bincount(fit.starts, fit.site_probabilities.sum(axis=1), len(sequences.codes))
    assert found[valid_windows(sequences, 3)] == pytest.approx(probabilities, abs=0.005)


def test_column_scores_agree_with_scipy():
    rng = np.random.default_rng(1)
    counts, alphas = rng.exponential(3, (5, 4)), rng.exponential(1, (3, 4))
    logs, means = np.empty((5, 3)), np.empty((5, 3, 4))
    score_columns(counts, alphas, np.zeros(3), logs, means)
    sums = counts[:, None] + alphas
    assert logs == pytest.approx(special.gammaln(sums).sum(axis=2) - special.gammaln(sums.sum(axis=2)))
    assert means == pytest.approx(special.digamma(sums) - special.digamma(sums.sum(axis=2, keepdims=True)), abs=1e-6)


@pytest.mark.parametrize(("count", "shares"), [(600, (0.5, 0.25)), (24, (1, 0.8))])
def test_finds_two_motifs_and_stops(count, shares):
    sequences = plant_words(1, count, 80, (FIRST, shares[0]), (SECOND, shares[1]))
    first, second = significant_motifs(search("discover", sequences, known=False))
    assert resembles(first, FIRST)
    assert resembles(second, SECOND)
    for motif, share in zip((first, second), shares, strict=True):
        assert motif.width == pytest.approx(10, abs=1)
        assert motif.score.held_out
        assert motif.details["sequences with a site"] == pytest.approx(share * count, rel=0.1)
        assert len(find_sites(motif, sequences)) == len(motif.sites)
        json.dumps(motif.details)


@pytest.mark.parametrize(
    ("alphabet", "word"),
    [
        (DNA, "CGGA" + "." * 11 + "TACG"),
        (RNA, "UGUAAAUA"),
        (PROTEIN, "CW..HM.DC"),
        (parse_alphabet("ABCDE"), "ABEEDCAB"),
    ],
)
def test_a_large_set_in_any_alphabet(alphabet, word):
    (motif,) = search("discover", plant_words(1, 400, 60, (word, 0.5), alphabet=alphabet), motifs=1).motifs
    assert resembles(motif, word)
    assert motif.rule.both_strands == (alphabet == DNA)


@pytest.mark.parametrize("count", [400, 12])
@pytest.mark.parametrize("frequencies", [[0.4, 0.1, 0.1, 0.4], [0.1, 0.4, 0.4, 0.1]])
def test_nothing_is_significant_in_a_shuffled_set(count, frequencies):
    result = search("discover", shuffle_sequences(plant_words(1, count, 100, (FIRST, 1), frequencies=frequencies), 1))
    assert not any(map(is_significant, result.motifs))
    assert "No motif is significant" in result.notes[0]


@pytest.mark.parametrize(
    ("artefact", "flag"), [("CA" * 8, "simple repeat"), (random_strings(9, 1, 90)[0], "part of a long repeat")]
)
def test_an_artefact_does_not_lead(artefact, flag):
    first, *others = search("discover", plant_words(1, 400, 200, (artefact, 0.6), (FIRST, 0.4)), motifs=2).motifs
    assert resembles(first, FIRST)
    assert [motif.score.flag for motif in others] == [flag]


@pytest.mark.parametrize("count", [500, 20])
def test_a_given_control_cancels_what_it_shares(count):
    targets = plant_words(1, count, 80, (FIRST, 1), (SECOND, 0.7), frequencies=[0.2, 0.3, 0.3, 0.2])
    context = Context(sets={"control": plant_words(2, 500, 80, (FIRST, 1))})
    (motif,) = significant_motifs(search("discover", targets, context, motifs=2, known=False))
    assert resembles(motif, SECOND)


def test_a_motif_in_few_of_a_small_sets_sequences():
    (motif,) = significant_motifs(search("discover", plant_words(1, 100, 50, (FIRST, 0.15)), motifs=1, known=False))
    assert resembles(motif, FIRST)


def test_two_motifs_that_share_letters_are_not_blended():
    words = "TAAGTAAACA", "TGAGTCATCA"
    motifs = search("discover", plant_words(1, 1500, 60, (words[0], 0.3), (words[1], 0.25)), motifs=2).motifs
    found = [best_letters(motif.matrix, DNA) for motif in motifs]
    assert all(any(word in each or DNA.reverse_complement(word) in each for each in found) for word in words)


def test_codon_bias_is_no_motif():
    strings = coding_strings(1, 600, 150)
    strings[:120] = [text[:70] + FIRST + text[80:] for text in strings[:120]]
    result = search("discover", SequenceSet.from_strings(strings))
    assert [resembles(motif, FIRST) for motif in result.motifs] == [True]
    assert "reading frames" in result.notes[-1]


def test_the_threshold_admits_sites_that_the_fit_never_saw():
    sequences = plant_words(1, 400, 200, ("C..C...HW...H", 0.4), alphabet=PROTEIN)
    (motif,) = search("discover", sequences, motifs=1).motifs
    assert motif.score.target_share > 0.33


def test_a_word_too_subtle_for_a_matrix():
    planting = plant(width=15, mismatches=4, sequences=20, length=600)
    sequences = planting.records.encoded()
    (motif,) = search("discover", sequences, motifs=1, known=False).motifs
    assert motif.consensus in (planting.consensus, DNA.reverse_complement(planting.consensus))
    assert is_significant(motif)
    assert len(find_sites(motif, sequences)) == len(motif.sites) == 20


def test_skewed_tracts_are_no_motif():
    pairs = zip(random_strings(1, 12, 300), random_strings(2, 12, 14, "AG"), strict=True)
    sequences = SequenceSet.from_strings(text[:150] + tract + text[150:] for text, tract in pairs)
    assert not significant_motifs(search("discover", sequences, known=False))


def test_a_hopeless_candidate_is_not_listed():
    result = search("discover", plant_words(1, 6, 1000), known=False)
    assert result.motifs == []
    assert result.notes == ["No motif is significant at 0.05."]


def test_a_known_motif_needs_fewer_sites_and_says_so():
    sequences = plant_words(3, 4, 300, ("TGACGTCATC", 1))
    helped, alone = (search("discover", sequences, motifs=1, known=known) for known in (True, False))
    assert resembles(helped.motifs[0], "TGACGTCATC")
    assert all(helped.motifs[0].log10_evalue < motif.log10_evalue for motif in alone.motifs)
    assert helped.motifs[0].seeded
    assert helped.motifs[0].details["started from"].startswith("JASPAR MA")
    assert not any(motif.seeded for motif in alone.motifs)
    assert "JASPAR" in Parameters.describe_search(helped.details, {})
    assert "JASPAR" not in Parameters.describe_search(alone.details, {})


@pytest.mark.parametrize("count", [1500, 15])
def test_threads_change_nothing_and_progress_goes_forward(count):
    class Listener(Reporter):
        def progress(self, fraction, stage="", **_):
            fractions.append(fraction)

        def found(self, motifs):
            kept.append(motifs)

    fractions, kept, sequences = [], [], plant_words(1, count, 120, (FIRST, 0.9))
    alone = search("discover", sequences, motifs=1, known=False).motifs[0]
    together = search("discover", sequences, Context(3, Listener()), motifs=1, known=False).motifs[0]
    assert (alone.matrix == together.matrix).all()
    assert alone.log10_evalue == together.log10_evalue
    assert fractions == pytest.approx(sorted(fractions))
    assert [[motif.consensus for motif in motifs] for motifs in kept] == [[together.consensus]]


@pytest.mark.parametrize("count", [300, 15])
@pytest.mark.parametrize("width", [2, 7, 40])
def test_a_fixed_width_is_kept(count, width):
    motifs = search("discover", plant_words(1, count, 60, (FIRST, 1)), width=width, motifs=1).motifs
    assert [motif.width for motif in motifs] in ([[width], []] if width == 2 else [[width]])


def test_empty_records_are_not_searched():
    result = search("discover", SequenceSet.from_strings([""] * 300 + random_strings(1, 2, 50)), known=False)
    assert result.details["sequences searched"] == 2


def test_one_long_sequence_is_cut_into_pieces():
    pieces = plant_words(1, 2100, 100, (FIRST, 0.15))
    whole = SequenceSet.from_strings(["".join(map(pieces.text, range(len(pieces))))])
    result = search("discover", whole, motifs=1)
    assert resembles(result.motifs[0], FIRST)
    assert len(result.motifs[0].sites) == pytest.approx(315, rel=0.1)
    assert "cut" in result.notes[0]


@pytest.mark.parametrize("copies", [1, 5, 250])
@pytest.mark.parametrize(
    "strings", [["ACGTTGCA"], ["A" * 40], ["ACG", "", "N" * 30, "ACNGTNACNGT"], random_strings(1, 1, 70)]
)
def test_odd_sets_give_a_result(strings, copies):
    sequences = SequenceSet.from_strings(strings * copies)
    result = search("discover", sequences, motifs=1, known=False)
    assert result.motifs or "No motif is significant" in result.notes[0]
    for motif in result.motifs:
        assert np.isfinite([*motif.matrix.ravel(), motif.log10_evalue]).all()
        assert not any("N" in sequences.text(*site) for site in motif.sites[["sequence", "start", "end"]].tolist())


@pytest.mark.parametrize(
    ("load", "name", "words"),
    [
        (sample_set, "crp.fa", ["TGTGA......TCACA"]),
        (public_set, "classic/lex0.s", ["TACTGTATATA.A..CAG"]),
        (public_set, "classic/INO_up800.s", ["CATGTGAA"]),
        (public_set, "classic/Puf3p.s", ["UGUA.AUA"]),
        (public_set, "classic/Klf1.fa", ["CCACACCC", "AGATAAG"]),
    ],
)
def test_classic_sets(load, name, words):
    motifs = significant_motifs(search("discover", load(name), motifs=len(words)))
    assert [resembles(motif, word) for motif, word in zip(motifs, words, strict=True)] == [True] * len(words)


def test_symmetry_restores_the_end_of_a_palindrome_and_leaves_other_motifs():
    def matrix(word):
        return np.array(
            [[0.25] * 4 if letter == "N" else [float(letter == each) for each in "ACGT"] for letter in word]
        )

    assert best_letters(make_palindrome(matrix("TTGATNNNNATCA")), DNA) == "TTGATAAAAATCAA"
    assert make_palindrome(matrix("AGGAAAACAG")) is None


def test_only_sequences_with_a_valid_window_count():
    priors = Priors(SequenceSet.from_strings(["ACGT", "ACG", "ACGNACG", "NNACGTN"]), True, range(3, 6))
    assert priors.count_windows(3).tolist() == [2, 1, 2, 2]
    assert priors.count_windows(4).tolist() == [1, 0, 0, 1]
    assert not priors.count_windows(5).any()
