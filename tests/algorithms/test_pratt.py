import numpy as np
import pytest

from motiftui.algorithms.search import search
from motiftui.model.alphabet import DNA, PROTEIN, parse_alphabet
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.views.methods import pratt as view
from tests.data import random_strings
from tests.families import ZINC_FINGER, zinc_fingers
from tests.naive.pratt import best_information


def test_the_best_pattern_is_as_informative_as_brute_forces():
    alphabet = parse_alphabet("ABCDE")
    for seed in range(30):
        strings = random_strings(seed, 4, 12, "ABCDEX", [0.2, 0.2, 0.2, 0.2, 0.17, 0.03])
        sequences = SequenceSet.from_strings(strings, alphabet)
        limits = {
            "quorum": 3 + seed % 2, "max_gap": 1 + seed % 3, "flexibility": 1 + seed // 15,
            "flexible_gaps": seed // 3 % 3, "max_width": 5 + seed % 7,
        }  # fmt: skip
        result = search("pratt", sequences, motifs=1, **limits)
        entropy = -sequences.frequencies() @ np.log2(sequences.frequencies())
        expected = best_information(strings, "ABCDE", entropy, **limits)
        assert result.details["every pattern extended"]
        found = result.motifs[0].details["information"] if result.motifs else entropy
        assert found == pytest.approx(expected, abs=1e-3)


def test_defaults_recover_a_zinc_finger():
    sequences = SequenceSet.from_strings(zinc_fingers(1, 300), PROTEIN)
    result = search("pratt", sequences)
    best = result.motifs[0]
    assert (best.consensus, best.details["sequences with a site"]) == (ZINC_FINGER, 30)
    assert set((best.sites["end"] - best.sites["start"]).tolist()) == {21, 22, 23, 24, 25}
    assert [PROTEIN.letters[row.argmax()] for row in best.matrix if row.max() == 1] == list("CCHH")
    assert best.log10_evalue < -30 < 0 < result.motifs[1].log10_evalue
    assert all(len(find_sites(motif, sequences)) == len(motif.sites) for motif in result.motifs)
    for line in view.render(result, best, sequences)[3:]:
        assert [line.plain[29 + column] for column in (0, 5, 18, 24)] == list("CCHH")


def test_classes_and_a_quorum_chosen_from_the_data():
    rng = np.random.default_rng(1)
    strings = random_strings(1, 40, 80, PROTEIN.letters)
    for row in range(30):
        site = f"{rng.choice(list('ST'))}W{strings[row][:2]}{rng.choice(list('ILV'))}HY"
        strings[row] = strings[row][: 10 + row] + site + strings[row][10 + row :]
    sequences = SequenceSet.from_strings(strings, PROTEIN)
    result = search("pratt", sequences, motifs=1, beam=1000)
    assert (result.motifs[0].consensus, result.details["quorum"]) == ("[ST]-W-x(2)-[ILV]-H-Y", 30)
    assert search("pratt", sequences, motifs=1, beam=1000, classes="none").motifs[0].consensus == "W-x(3)-H-Y"


def test_dna_on_both_strands_and_any_threads():
    strings = [
        f"{flank[:40]}TTGACG{flank[: 3 + row % 2]}CATAAT{flank[40:]}"
        for row, flank in enumerate(random_strings(2, 20, 100))
    ]
    sequences = SequenceSet.from_strings([*strings[:10], *map(DNA.reverse_complement, strings[10:])])
    motifs = search("pratt", sequences).motifs
    assert motifs[0].consensus.replace("-", "") in ("TTGACGx(3,4)CATAAT", "ATTATGx(3,4)CGTCAA")
    assert motifs[0].sites["strand"].sum() == 0
    again = search("pratt", sequences, Context(threads=3)).motifs
    assert [motif.consensus for motif in again] == [motif.consensus for motif in motifs]


@pytest.mark.parametrize(
    ("strings", "first"), [(["MKVLW"] * 3, "M-K-V-L-W"), (["MKVLW"], "M-K-V-L-W"), (["M", "K", ""], None)]
)
def test_degenerate_sets(strings, first):
    motifs = search("pratt", SequenceSet.from_strings(strings, PROTEIN)).motifs
    assert [motif.consensus for motif in motifs] == [first] * bool(first)
