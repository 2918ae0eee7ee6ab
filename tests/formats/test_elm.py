import re

import numpy as np
import pytest

from motiftui.formats.motifs.dialects.elm import expand_alternatives
from motiftui.formats.motifs.readers import parse_motifs
from motiftui.model.alphabet import PROTEIN
from motiftui.model.errors import InputError
from tests.formats.saving import survivors

TABLE = """#ELM_Classes_Download_Version: 1.4
"Accession"\t"ELMIdentifier"\t"Description"\t"Regex"\t"Probability"
"E1"\t"LIG_ONE_1"\t"Binds, or not"\t"([DE]|^).{0,4}L.C.E"\t"0.001"
"E2"\t"LIG_TWO_1"\t""\t"PP[^P]Y$"\t"0.002"
"""


@pytest.mark.parametrize(
    "expression",
    ["A(C|DE)A", "(^|[AC])D{1,2}(E|$)", "(AC){1,2}D?E", "((A)|(.[CD]))E|DD", "A(C|D)?[^A]+E", "(A|^)(^C|D)", "A.*E{2}"],
)
def test_alternatives_match_what_the_expression_does(expression):
    alternatives = expand_alternatives(expression)
    assert not any("(" in each or "|" in each for each in alternatives)
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("ACDE"), rng.integers(1, 7))) for _ in range(500)]
    expected = [bool(re.search(expression, text)) for text in texts]
    assert any(expected)
    assert [any(re.search(each, text) for each in alternatives) for text in texts] == expected


def test_a_class_becomes_a_pattern_and_a_matrix_for_each_alternative():
    first, second, third = parse_motifs(TABLE)
    assert [(each.id, each.name, each.consensus, each.rule.kind) for each in (first, second, third)] == [
        ("E1", "LIG_ONE_1", "[DE].{0,4}L.C.E", "pattern"),
        ("E1", "LIG_ONE_1", "^.{0,4}L.C.E", "pattern"),
        ("E2", "LIG_TWO_1", "PP[^P]Y$", "pattern"),
    ]
    assert first.alphabet == PROTEIN
    assert first.matrix.max(axis=1).tolist() == pytest.approx([1, 0.05, 1, 0.05, 1])
    assert third.matrix[2, PROTEIN.letters.index("P")] == 0


@pytest.mark.parametrize(
    ("expression", "cause"), [("(AC", "not closed"), ("A(?!C)", "cannot read"), ("(A|C)" * 10, "alternatives")]
)
def test_a_bad_pattern_is_named(expression, cause):
    with pytest.raises(InputError, match=f"X1.*{cause}"):
        parse_motifs(f"class\tregex\nX1\t{expression}\n")


def test_damage_is_read_or_refused():
    assert all(np.allclose(motif.matrix.sum(axis=1), 1) for each in survivors(parse_motifs, TABLE, 1) for motif in each)
