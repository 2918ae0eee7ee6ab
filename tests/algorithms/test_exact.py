import numpy as np
import pytest

from motiftui.algorithms.common.exhaustive import strategies
from motiftui.algorithms.common.words.options import MAX_LISTED
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.exact.spec import Parameters
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.model.alphabet import DNA, PROTEIN, parse_alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.shape import Shape
from motiftui.runtime.context import Context, Reporter
from motiftui.scanning.scan import find_sites
from motiftui.stats.chance import neighbourhood_size
from tests.data import random_strings, sample_set
from tests.naive import words as naive

CHALLENGE = Shape(DNA, 20, 12_000, 600, 600, (3000,) * 4)


def listed(case, strategy, seconds=0):
    """All that a strategy finds, without the cost of building motifs."""
    windows = WordWindows(case.sequences, case.width, case.both_strands)
    if np.count_nonzero(windows.counts) < case.quorum:
        return []
    searcher = strategies.STRATEGIES[strategy](windows, case.mismatches, case.quorum)
    words = np.concatenate(
        [words for words, _ in strategies.enumerate_words(searcher, seconds, case.both_strands, Context())]
    )
    spelling = np.frombuffer(case.sequences.alphabet.letters.encode(), np.uint8)
    return np.sort(spelling[words].view(f"S{case.width}").ravel()).astype(str).tolist()


def wide_case(seed):
    """Wide enough for blocks, with enough sequences for full tuples."""
    rng = np.random.default_rng(seed)
    alphabet, width = [(DNA, 8), (DNA, 9), (DNA, 10), (DNA, 11), (parse_alphabet("ABC"), 10)][seed % 5]
    count, mismatches = int(rng.integers(3, 10)), int(rng.integers(0, width // 3 + 1))
    planted = plant(width=width, mismatches=mismatches, sequences=count, length=70, alphabet=alphabet, seed=seed)
    rows = [np.array(list(letters.decode()))[: rng.integers(30, 90)] for letters in planted.records.letters]
    for row in rows:
        row[rng.random(len(row)) < 0.02] = alphabet.wildcard
    sequences = SequenceSet.from_strings(map("".join, rows), alphabet)
    quorum = int(rng.integers(count // 2 + 1, count + 1))
    return naive.Case(sequences, width, mismatches, quorum, alphabet.nucleic and seed % 2 == 1)


def test_lists_what_brute_force_lists():
    for seed in range(100):
        sequences, width, mismatches, quorum, both_strands = case = naive.random_case(seed)
        values = {"width": width, "mismatches": mismatches, "quorum": quorum, "strands": case.strands}
        result, expected = search("exact", sequences, motifs=0, **values), naive.motifs(*case)
        assert naive.spelled(result, both_strands) == expected, seed
        assert result.details["motifs found"] == len(expected)


def test_prefixes_and_tuples_list_what_brute_force_lists():
    for seed in range(100, 300):
        case = naive.random_case(seed)
        assert listed(case, "prefixes") == listed(case, "tuples") == naive.motifs(*case), seed


@pytest.mark.parametrize(("quorum", "both_strands"), [(2, False), (3, True)])
def test_blocks_list_what_brute_force_lists(quorum, both_strands):
    sequences = SequenceSet.from_strings(random_strings(quorum, 3, 22, "ACGT" * 9 + "N"))
    case = naive.Case(sequences, 8, 2, quorum, both_strands)
    assert listed(case, "blocks") == naive.motifs(*case) != []


def test_the_strategies_agree_on_wider_words():
    for seed in range(50):
        case = wide_case(seed)
        assert listed(case, "blocks") == listed(case, "prefixes") == listed(case, "tuples"), seed


def test_tuples_in_a_family_of_similar_sequences():
    sequences = plant(width=24, mismatches=2, sequences=14, length=30).records.encoded()
    for quorum in (5, 9):
        case = naive.Case(sequences, 14, 2, quorum, True)
        assert listed(case, "tuples") == listed(case, "prefixes") != []


def test_long_tuple_searches_are_cut_within_an_anchor():
    case = naive.Case(plant(width=10, mismatches=2, sequences=8, length=25).records.encoded(), 9, 3, 7, False)
    assert listed(case, "tuples", seconds=3) == listed(case, "blocks") != []


def test_a_search_that_fills_its_blocks_loses_no_word():
    blocks = strategies.BlockSearch(WordWindows(SequenceSet.from_strings(["ACGTTGCATGCC"]), 12, False), 7, 1)
    assert sum(
        len(words) for words, _ in strategies.enumerate_words(blocks, 0, False, Context())
    ) == neighbourhood_size(12, 7)


def test_tasks_that_overflow_are_split(monkeypatch):
    monkeypatch.setattr(strategies, "CAPACITY", 5)
    for seed in range(8):
        case = naive.random_case(seed)
        assert listed(case, "prefixes") == listed(case, "tuples") == naive.motifs(*case)


def test_the_neighbourhood_of_a_word():
    result = search("exact", SequenceSet.from_strings(["ATA"]), width=3, mismatches=1, strands="given")
    assert result.motifs[0].consensus == "ATA"
    assert len(result.motifs) == 10


@pytest.mark.parametrize(
    ("width", "mismatches", "quorum", "alphabet"),
    [(15, 4, "100%", DNA), (12, 2, "50%", DNA), (32, 8, "100%", DNA), (24, 4, "70%", DNA), (13, 4, "100%", PROTEIN)],
)
def test_finds_a_planted_motif(width, mismatches, quorum, alphabet):
    values = {"width": width, "mismatches": mismatches, "quorum": quorum}
    planted = plant(sequences=20, length=600, alphabet=alphabet, **values)
    sequences = planted.records.encoded()
    motif = search("exact", sequences, **values).motifs[0]
    assert motif.consensus == planted.consensus
    place = ["sequence", "start", "strand"]
    assert motif.sites[place].tolist() == find_sites(motif, sequences)[place].tolist()


def test_keeps_the_best_of_many_and_says_how_many_there_were():
    sequences = SequenceSet.from_strings(random_strings(1, 1, 12))
    values = {"width": 11, "mismatches": 5, "strands": "given", "quorum": 1}
    few = search("exact", sequences, motifs=5, **values)
    every = search("exact", sequences, motifs=0, **values)
    assert len(every.motifs) == MAX_LISTED < every.details["motifs found"]
    assert f"{every.details['motifs found']:,}" in every.notes[0]
    assert [motif.consensus for motif in few.motifs] == [motif.consensus for motif in every.motifs[:5]]
    evalues = [motif.log10_evalue for motif in every.motifs]
    assert evalues == sorted(evalues)


@pytest.mark.parametrize("strategy", strategies.STRATEGIES)
def test_threads_do_not_change_the_motifs(strategy):
    values = {"width": 10, "mismatches": 2, "quorum": 12, "strategy": strategy}
    sequences = sample_set("crp.fa")
    one, three = (search("exact", sequences, threads=threads, **values) for threads in (1, 3))
    assert [motif.consensus for motif in one.motifs] == [motif.consensus for motif in three.motifs] != []
    assert one.details == three.details


def test_reports_progress_and_motifs_to_keep():
    class Listener(Reporter):
        def __init__(self):
            self.fractions, self.motifs = [], []

        def progress(self, fraction, stage="", *, score=None, best=None):
            self.fractions.append(fraction)

        def found(self, motifs):
            self.motifs = motifs

    planted, listener = plant(width=12, mismatches=2, sequences=20, length=200), Listener()
    search("exact", planted.records.encoded(), Context(1, listener), width=12, mismatches=2, strands="given")
    assert listener.fractions == sorted(listener.fractions)
    assert len(set(listener.fractions)) > 10
    assert listener.motifs[0].consensus == planted.consensus


def test_defaults_find_a_motif_that_only_some_sequences_hold():
    planted = plant(width=8, mismatches=0, sequences=300, length=100, quorum="30%")
    assert search("exact", planted.records.encoded()).motifs[0].consensus == planted.consensus


def test_defaults_for_protein_list_motifs_that_meet_the_chosen_quorum():
    result = search("exact", sample_set("lipocalin.fa"))
    assert min(len(motif.sites) for motif in result.motifs) >= result.details["quorum"] > 1


def test_sequences_without_a_window_count_against_the_quorum():
    sequences = SequenceSet.from_strings(["ACGTACGTAC", "ACGT", "ACGTNCGTAC"])
    result = search("exact", sequences, mismatches=1)
    assert not result.motifs
    assert "only 1 sequence" in result.notes[0]


def test_picks_its_strategy_by_cost():
    def chosen(width, mismatches, shape=CHALLENGE, **values):
        return Parameters(width=width, mismatches=mismatches, **values).problem(shape).plan()[0]

    peaks = Shape(DNA, 5000, 500_000, 100, 100, (125_000,) * 4)
    assert (chosen(19, 7), chosen(30, 8), chosen(18, 1, peaks, quorum="2%")) == ("blocks", "tuples", "prefixes")


def test_refuses_what_is_hopeless_unless_forced():
    with pytest.raises(InputError, match="Lower mismatches"):
        Parameters(width=32, mismatches=14).prepared(CHALLENGE)
    with pytest.raises(InputError, match="would take"):
        Parameters(width=20, mismatches=10).prepared(CHALLENGE)
    Parameters(width=32, mismatches=14, force=True).prepared(CHALLENGE)


@pytest.mark.parametrize(
    ("values", "parameter"),
    [
        ({"width": 33}, "width"),
        ({"mismatches": 8}, "mismatches"),
        ({"quorum": "21"}, "quorum"),
        ({"width": 6, "strategy": "blocks"}, "strategy"),
    ],
)
def test_a_bad_parameter_is_named(values, parameter):
    with pytest.raises(ParameterError) as caught:
        Parameters.parse(values).prepared(CHALLENGE)
    assert caught.value.parameter == parameter
