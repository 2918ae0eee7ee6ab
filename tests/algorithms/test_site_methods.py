"""gibbs, greedy and anneal."""

import numpy as np
import pytest

from motiftui.algorithms.common.columns import site_counts
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.formats.sequences.records import read_records
from motiftui.model.alphabet import DNA, PROTEIN, RNA, parse_alphabet
from motiftui.model.errors import InputError
from motiftui.model.matrices import column_entropies
from motiftui.model.motif import best_letters
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites, site_codes
from motiftui.runtime.context import Context, Reporter
from motiftui.scanning.scan import find_sites
from motiftui.stats.comparison.accuracy import evaluate
from motiftui.stats.evalue import log10_evalue
from tests.data import SAMPLES, random_strings, sample_set
from tests.naive import site_selection as naive

CRP_7MERS = """TTGTGGC TTTTGAT AAGTGTC ATTTGCA CTGTGAG ATGCAAA GTGTTAA ATTTGAA TTGTGAT ATTTATT ACGTGAT ATGTGAG
TTGTGAG CTGTAAC CTGTGAA TTGTGAC GCCTGAC TTGTGAT TTGTGAT GTGTGAA CTGTGAC ATGAGAC TTGTGAG"""
QUICK = {"gibbs": {"restarts": 10, "motifs": 1}, "greedy": {"beam": 100}, "anneal": {"effort": 0.1}}

every_method = pytest.mark.parametrize("method", QUICK)


def quick(method, sequences, context=None, **values):
    return search(method, sequences, context, **QUICK[method] | values)


def background_of(sequences, both_strands=False):
    return dict(zip(sequences.alphabet.letters, sequences.frequencies(both_strands), strict=True))


def accuracy(motif, planted):
    return evaluate(motif.sites, planted.sites, planted.records.encoded().lengths)


@every_method
def test_the_23_crp_7mers_hold_6_3063_bits(method):
    sequences = SequenceSet.from_strings(CRP_7MERS.split())
    (motif,) = quick(method, sequences, width=7, strands="given", background="uniform").motifs
    assert (motif.matrix * 23).T.round().tolist() == [
        [8, 1, 0, 1, 3, 19, 6], [4, 2, 1, 1, 0, 1, 7], [3, 0, 18, 0, 19, 1, 4], [8, 20, 4, 21, 1, 2, 6],
    ]  # fmt: skip
    expected = [0.1180, 1.3216, 1.0877, 1.4868, 1.1923, 1.0726, 0.0274]
    assert column_entropies(motif.matrix, motif.background) == pytest.approx(expected, abs=5e-5)
    assert motif.relative_entropy == pytest.approx(6.3063, abs=5e-5)


@every_method
def test_the_crp_site_is_found(method):
    records = read_records(SAMPLES / "crp.fa")
    known = [(index, int(start) - 1) for index, text in enumerate(records.descriptions) for start in text.split()]
    owners, starts = np.array(known).T
    sequences = records.encoded()
    motif = search(method, sequences, width=22, motifs=1).motifs[0]
    found = evaluate(motif.sites, make_sites(owners, starts, starts + 22), sequences.lengths)
    assert found.site_tp >= 15 and found.precision > 0.7
    counts = site_counts(sequences, motif.sites, 22)
    assert motif.log10_evalue == pytest.approx(log10_evalue(counts, motif.background, sequences.lengths, "oops", True))


@pytest.mark.parametrize("values", [{}, {"width": 16, "motifs": 2}])
def test_gibbs_finds_both_lipocalin_motifs(values):
    first, second = (motif.consensus for motif in search("gibbs", sample_set("lipocalin.fa"), **values).motifs[:2])
    assert "GxW" in first and "TDY" in second


@pytest.mark.parametrize(("method", "values"), [("anneal", {}), ("greedy", {"beam": 0}), ("greedy", {"beam": 10**9})])
@pytest.mark.parametrize("seed", range(6))
def test_tiny_inputs_reach_the_brute_force_optimum(method, values, seed):
    both_strands = seed % 2 == 1
    strings = [row[: 9 + index - 2 * both_strands] for index, row in enumerate(random_strings(seed, 4, 12))]
    strings[3] = "N" + strings[3][1:]
    sequences = SequenceSet.from_strings(strings)
    best = naive.optimum(strings, 4, background_of(sequences, both_strands), both_strands)
    motif = search(method, sequences, width=4, strands="both" if both_strands else "given", **values).motifs[0]
    assert motif.relative_entropy == pytest.approx(best)


def test_greedy_keeps_the_same_beam_as_the_plain_method():
    compared = set()
    for seed in range(12):
        strings = random_strings(seed, 6, 16, PROTEIN.letters)
        sequences = SequenceSet.from_strings(strings, PROTEIN)
        for beam in (1, 6):
            if expected := naive.consensus(strings, 6, background_of(sequences), beam):
                motif = search("greedy", sequences, width=6, beam=beam).motifs[0]
                assert motif.relative_entropy == pytest.approx(expected)
                compared.add((seed, round(expected, 6)))
    assert len(compared) > len({seed for seed, _ in compared}) >= 4  # the beam's size made a difference


@pytest.mark.parametrize("seed", range(3))
def test_anneal_solves_the_challenge_problem(seed):
    planted = plant(width=15, mismatches=4, sequences=20, length=600, seed=seed)
    sequences = planted.records.encoded()
    (motif,) = search("anneal", sequences, width=15).motifs
    assert motif.consensus == planted.consensus
    assert motif.log10_evalue < -2 < motif.details["log10 E-value as a profile"]
    assert len(find_sites(motif, sequences)) == len(motif.sites) == 20
    assert motif.details["greatest distance"] == 4


def test_anneal_offers_no_word_in_random_sequences_or_when_asked_for_entropy():
    planted = plant(width=12, mismatches=3, sequences=20, length=400).records.encoded()
    word, profile = (search("anneal", planted, width=12, objective=each) for each in ("significance", "entropy"))
    consensus = word.motifs[0].consensus
    assert word.notes == [f"{consensus} is significant as a word with mismatches, so its E-value is that of the word."]
    assert not profile.notes
    assert profile.motifs[0].relative_entropy > word.motifs[0].relative_entropy
    for count, length, width in ((20, 200, 12), (20_000, 8, 8)):
        result = quick("anneal", SequenceSet.from_strings(random_strings(1, count, length)), width=width)
        assert result.motifs[0].rule.kind == "matrix"


@every_method
@pytest.mark.parametrize(("alphabet", "strands"), [(DNA, "both"), (RNA, "given"), (PROTEIN, "given"), ("ABC", "given")])
def test_the_width_is_found_in_any_alphabet(method, alphabet, strands):
    alphabet = parse_alphabet(alphabet) if alphabet == "ABC" else alphabet
    planted = plant(width=13, mismatches=1, sequences=25, length=60, alphabet=alphabet, strands=strands)
    motif = quick(method, planted.records.encoded()).motifs[0]
    assert 13 <= motif.width <= 14 and accuracy(motif, planted).recall > 0.95


@every_method
def test_a_large_set_is_sampled_and_then_searched_whole(method):
    planted = plant(width=12, mismatches=1, sequences=3000, length=100, strands="both")
    motif = quick(method, planted.records.encoded(), width=12).motifs[0]
    assert len(motif.sites) == 3000 and accuracy(motif, planted).performance > 0.98


@pytest.mark.parametrize("sequences", [30, 1500])
def test_zoops_leaves_out_the_sequences_without_a_site(sequences):
    planted = plant(width=14, mismatches=1, sequences=sequences, length=80, quorum="50%")
    motif = quick("gibbs", planted.records.encoded(), width=14, model="zoops").motifs[0]
    assert accuracy(motif, planted).performance > 0.9
    assert len(find_sites(motif, planted.records.encoded())) == len(motif.sites)


def test_gibbs_sees_past_runs_of_one_letter():
    rng, word = np.random.default_rng(0), "GCTAGCTCGA"
    rows = ["".join(np.repeat(list(row), rng.geometric(0.5, 100))) for row in random_strings(0, 40, 100)]
    sequences = SequenceSet.from_strings([row[:90] + word + row[90:] + "A" * 20 for row in rows])
    plain, markov = (quick("gibbs", sequences, width=10, markov_order=order).motifs[0] for order in (0, None))
    assert plain.consensus == "A" * 10 and markov.consensus == word
    with pytest.raises(InputError, match="entropy sampler"):
        quick("gibbs", sequences, sampler="entropy", markov_order=1)


def test_the_entropy_sampler_finds_a_plain_motif():
    planted = plant(width=10, mismatches=0, sequences=8, length=40)
    motif = search("gibbs", planted.records.encoded(), width=10, sampler="entropy").motifs[0]
    assert best_letters(motif.matrix, DNA) == planted.consensus


@every_method
def test_threads_do_not_change_the_motifs(method):
    sequences = SequenceSet.from_strings(random_strings(3, 12, 150))
    one, two = (quick(method, sequences, Context(threads), motifs=2, max_width=12).motifs for threads in (1, 2))
    assert [motif.sites.tobytes() for motif in one] == [motif.sites.tobytes() for motif in two]


@every_method
def test_sites_avoid_unknown_letters_and_one_another(method):
    strings = [
        row[: 30 + 5 * index] for index, row in enumerate(random_strings(2, 9, 70, "ACGTN", [0.23] * 4 + [0.08]))
    ]
    sequences = SequenceSet.from_strings([*strings, "", "ACG", "N" * 40])
    result = quick(method, sequences, width=7, motifs=3)
    assert "3 sequences had no room" in result.notes[0]
    covered = [
        (site["sequence"], position)
        for motif in result.motifs
        for site in motif.sites
        for position in range(site["start"], site["end"])
    ]
    assert len(covered) == len(set(covered)) > 0
    for motif in result.motifs:
        assert site_codes(sequences, motif.sites, 7).max() < 4
        assert len(find_sites(motif, sequences)) == len(motif.sites)


@every_method
@pytest.mark.parametrize("string", ["A" * 40, "ACGTTGCATCAG"])
def test_identical_sequences_and_too_many_motifs(method, string):
    result = quick(method, SequenceSet.from_strings([string] * 5), motifs=10)
    assert "too little unmasked sequence" in result.notes[0]
    assert "no E-values" in result.notes[1]
    assert result.motifs[0].matrix.max(axis=1).min() == 1
    assert all(motif.log10_evalue is None for motif in result.motifs)


@every_method
@pytest.mark.parametrize(
    ("strings", "cause"),
    [
        (["ACGTACGTACGT"], "two or more"),
        (["NNNNNNNNNN"] * 3, "no known"),
        (["ACGT"] * 3, "longer than"),
        (["ACGTACGTACGT", "ACGNACGNACGN"], "Fewer than two"),
    ],
)
def test_sets_without_room_are_refused(method, strings, cause):
    with pytest.raises(InputError, match=cause):
        quick(method, SequenceSet.from_strings(strings))


def test_an_unbounded_beam_is_refused_on_a_real_set():
    with pytest.raises(InputError, match="smaller beam"):
        search("greedy", sample_set("crp.fa"), beam=0)


@every_method
def test_progress_rises_and_motifs_are_kept_as_they_come(method):
    class Recorder(Reporter):
        def progress(self, fraction, stage="", *, score=None, best=None):
            fractions.append(fraction)
            logos.append(best is not None and score > 0)

        def found(self, motifs):
            kept.append(len(motifs))

    fractions, logos, kept = [], [], []
    quick(method, sample_set("crp.fa"), Context(1, Recorder()), motifs=2)
    assert np.diff(fractions).min() > -1e-9 and 0.8 < fractions[-1] <= 1
    assert any(logos) and kept == [1, 2]
