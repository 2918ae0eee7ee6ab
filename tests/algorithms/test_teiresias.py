import numpy as np
import pytest

from motiftui.algorithms.common.columns import site_counts
from motiftui.algorithms.search import search
from motiftui.algorithms.teiresias import run
from motiftui.model.alphabet import PROTEIN, parse_alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.views.methods import teiresias as view
from tests.data import public_set, random_strings, sample_set
from tests.naive.teiresias import maximal_patterns


def spans(sites):
    return sites[["sequence", "start", "end"]].tolist()


def mirrored(pattern):
    pieces = pattern.translate(str.maketrans("ACGT[]", "TGCA]["))[::-1].replace("]", "[").split("[")
    return "".join(f"[{''.join(sorted(piece))}]" if index % 2 else piece for index, piece in enumerate(pieces))


@pytest.mark.parametrize(
    ("cases", "length", "classes", "strands"),
    [(200, 8, (), "given"), (60, 7, (), "both"), (40, 5, ("AG", "AC", "ACG"), "given"), (20, 5, ("AG", "CT"), "both")],
)
def test_equals_brute_force(cases, length, classes, strands):
    total = 0
    for seed in range(cases):
        rng = np.random.default_rng(seed)
        strings = random_strings(seed, rng.integers(2, 5), length, "ACGTN", [0.4, 0.25, 0.15, 0.15, 0.05])
        literals, occurrences = int(rng.integers(2, 4)), seed % 3 == 0
        window, quorum = literals + int(rng.integers(4)), int(rng.integers(2, len(strings) + 1))
        expected = maximal_patterns(
            strings, literals, window, quorum, occurrences=occurrences, classes=classes, both_strands=strands == "both"
        )
        result = search(
            "teiresias", SequenceSet.from_strings(strings), literals=literals, window=window, quorum=quorum, motifs=0,
            support="occurrences" if occurrences else "sequences", classes=",".join(classes), strands=strands,
        )  # fmt: skip
        found = {motif.consensus: spans(motif.sites) for motif in result.motifs}
        assert result.details["maximal patterns"] == len(found)
        if strands == "both":
            assert not any(mirrored(pattern) in found for pattern in found if mirrored(pattern) != pattern)
            found |= {mirrored(pattern): sites for pattern, sites in found.items()}
        assert found == expected, seed
        total += len(found)
    assert total > cases


@pytest.mark.parametrize(
    ("name", "literals", "window", "quorum", "count"),
    [("adh.s", 3, 10, 10, 1511), ("adh.s", 3, 35, 7, 64_629), ("crp0.s", 4, 8, 9, 1448)],
)
def test_counts_of_ibms_program(name, literals, window, quorum, count):
    sequences = public_set(f"classic/{name}")
    result = search("teiresias", sequences, literals=literals, window=window, quorum=quorum, strands="given", motifs=0)
    assert result.details["maximal patterns"] == len({motif.consensus for motif in result.motifs}) == count


def test_support_in_sequences_and_in_occurrences():
    sequences = SequenceSet.from_strings(["CCATTATTCG", "AAATTAAAAC", "CCGGAAAGGG", "TTAACCGGAA"])

    def found(**values):
        result = search("teiresias", sequences, literals=3, window=3, strands="given", motifs=0, **values)
        return {motif.consensus: motif.details for motif in result.motifs}

    assert found(quorum=2)["AAA"] == {"sequences matched": 2, "occurrences": 4, "literals": 3}
    assert "AAA" not in found(quorum=3)
    assert list(found(quorum=4, support="occurrences")) == ["AAA"]


@pytest.mark.parametrize(("name", "first"), [("crp.fa", "TGTGA"), ("lipocalin.fa", "G.W")])
def test_defaults_rank_the_real_motif_first(name, first):
    sequences = sample_set(name)
    result = search("teiresias", sequences)
    assert first in result.motifs[0].consensus
    evalues = [motif.log10_evalue for motif in result.motifs]
    assert evalues == sorted(evalues)
    for motif in result.motifs:
        assert spans(find_sites(motif, sequences)) == spans(motif.sites)
        assert motif.matrix.sum(axis=1) == pytest.approx(1)
    best = result.motifs[0]
    assert best.matrix == pytest.approx(site_counts(sequences, best.sites, best.width) / len(best.sites))
    assert first[0] in view.render(result, best, sequences)[3].plain[28:]


def test_the_best_few_are_the_head_of_the_whole_list_on_any_threads():
    sequences = SequenceSet.from_strings(random_strings(1, 12, 150))
    everything = search("teiresias", sequences, quorum=4, motifs=0)
    few = search("teiresias", sequences, Context(threads=3), quorum=4, motifs=25, variants=True)
    assert [motif.consensus for motif in few.motifs] == [motif.consensus for motif in everything.motifs[:25]]
    assert few.details["maximal patterns"] == len(everything.motifs) > 1000


def test_a_wildcard_spans_a_lone_x_but_no_site_does():
    sequences = SequenceSet.from_strings(["WAYHC", "WXYHC", "WDYHC", "WXXHC", "W", "YHC"], PROTEIN)
    motif = search("teiresias", sequences, literals=4, window=5, quorum=3).motifs[0]
    assert (motif.consensus, motif.details["sequences matched"]) == ("W.YHC", 3)
    assert motif.sites["sequence"].tolist() == [0, 2]


def test_custom_alphabet_and_identical_sequences():
    string = random_strings(2, 1, 400, "ABCDEFGHIJK")[0]
    sequences = SequenceSet.from_strings([string] * 3, parse_alphabet("abcdefghijk"))
    assert search("teiresias", sequences, quorum=3).motifs[0].consensus == string


def test_a_run_of_one_letter_has_a_pattern_of_each_length():
    result = search("teiresias", SequenceSet.from_strings(["A" * 300] * 4), strands="given", motifs=0)
    assert sorted(motif.consensus for motif in result.motifs) == ["A" * length for length in range(5, 301)]


def test_refusals(monkeypatch):
    sequences = SequenceSet.from_strings(random_strings(3, 20, 600))
    with pytest.raises(ParameterError, match="at least literals"):
        search("teiresias", sequences, literals=6, window=5)
    with pytest.raises(ParameterError, match="'AE' must be"):
        search("teiresias", sequences, classes="AG,AE")
    with pytest.raises(ParameterError, match="single sequence"):
        search("teiresias", sequences.subset([0]))
    with pytest.raises(InputError, match="would take about"):
        search("teiresias", SequenceSet.from_strings(random_strings(3, 500, 600)), literals=2, window=60, quorum=3)
    monkeypatch.setattr(run, "_SPARE_STEPS", 0)
    with pytest.raises(InputError, match="so repetitive"):
        search("teiresias", SequenceSet.from_strings(["ACGT" * 2000] * 2), literals=12, window=12)
