"""DNA with methylcytosine (m) and the guanine opposite it (1), from an alphabet file to a scan by an exported motif."""

import numpy as np
import pytest

from motiftui.api import find_motifs
from motiftui.formats.alphabets import parse_alphabet_definition
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from tests.data import random_strings

DEFINITION = """# as MEME documents it
ALPHABET "Methylated DNA" DNA-LIKE
m "5-Methylcytosine # ~" D73027 ~ 1 "Guanine:5mC" 4575B4
A "Adenine" 8510A8 ~ T "Thymine" A89610
G ~ C
U = T  # an alias
N "Any" = ACGTm1
"""
WORD, OTHER_STRAND = "TGAm1AGCmTA", "TA1GCTm1TCA"


def planted(count):
    rng = np.random.default_rng(1)
    rows = random_strings(1, count, 60, "ACGTm1", frequencies=[0.22] * 4 + [0.06] * 2)
    starts = rng.integers(49, size=count)
    return [
        row[:at] + (WORD, OTHER_STRAND)[n % 2] + row[at + 11 :]
        for n, (row, at) in enumerate(zip(rows, starts, strict=True))
    ]


@pytest.fixture
def definition(tmp_path):
    (tmp_path / "methyl.alph").write_text(DEFINITION)
    return str(tmp_path / "methyl.alph")


def test_a_definition_gives_case_complements_and_aliases():
    alphabet, aliases = parse_alphabet_definition(DEFINITION, "it")
    assert (alphabet.letters, aliases, alphabet.reverse_complement(WORD)) == ("ACm1GT", {"U": "T"}, OTHER_STRAND)
    assert list(b"mMaA".translate(alphabet.encoding())) == [2, 6, 6, 0]
    assert parse_alphabet_definition("ALPHABET\nT ~ A\nC ~ G\n", "it")[0] == DNA
    for text, cause in [("A\nC\n", "no ALPHABET"), ("ALPHABET\nA ~ T\nC\n", "but not C"), ("ALPHABET\nA\n*", "'\\*'")]:
        with pytest.raises(InputError, match=cause):
            parse_alphabet_definition(text, "it")


@pytest.mark.parametrize("algorithm", ["discover", "meme", "em", "gibbs", "greedy"])
def test_a_motif_is_found_on_both_strands(definition, algorithm):
    width = {} if algorithm == "discover" else {"width": 11}
    motif = find_motifs(planted(40), algorithm, alphabet=definition, **width).motifs[0]
    assert motif.consensus in (WORD, OTHER_STRAND)
    assert sorted(np.unique(motif.sites["strand"], return_counts=True)[1]) == [20, 20]


def test_a_word_method_keeps_to_one_strand(definition):
    found = find_motifs(planted(20), "sample-driven", alphabet=definition, width=11, motifs=2)
    assert {motif.consensus for motif in found.motifs[:2]} == {WORD, OTHER_STRAND}
    with pytest.raises(InputError, match="discover and meme read both"):
        find_motifs(planted(20), "sample-driven", alphabet=definition, strands="both")


def test_from_import_to_a_scan_by_the_exported_motif(cli, definition, tmp_path):
    fasta, exported = tmp_path / "methyl.fa", tmp_path / "found.meme"
    fasta.write_text("".join(f">s{n}\n{row.replace('T', 'U', 3)}\n" for n, row in enumerate(planted(40))))
    assert "--alphabet" in cli.error("import", fasta)
    info = cli.json("import", fasta, "--alphabet", definition)
    assert (info["letters"], info["total_length"], info["unknown"], info["masked"]) == ("ACm1GT", 2400, 0, 0)
    consensus = cli.json("run", "meme", "methyl", "--width", 11, "--motifs", 1)["motifs"][0]["consensus"]
    assert consensus in cli("show", 1).stdout
    cli("export", 1, "--output", exported)
    for motifs in (["--pattern", WORD], [exported, "--pvalue", 1e-7]):
        sites = cli.json("scan", *motifs, "methyl")["sites"]
        assert sorted(site["strand"] for site in sites) == ["+"] * 20 + ["-"] * 20
