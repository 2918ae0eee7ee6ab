"""A p-value scan keeps a motif to its place."""

from dataclasses import replace

import pytest

from motiftui.model.alphabet import PROTEIN
from motiftui.model.motif import Anchor, Rule
from motiftui.model.sequences import SequenceSet
from tests.naive.scan import word_motif
from tests.scanning.direct import scan

ROWS = ["WHDCAAAAAA", "AAAWHDCAAA", "AAAAAAWHDC", "A" * 20 + "WHDC" + "A" * 20]


@pytest.mark.parametrize(
    ("anchor", "expected"),
    [
        (None, [0, 1, 2, 3]),
        (Anchor(before=0), [0]),
        (Anchor(after=0), [2]),
        (Anchor(before=3, lengths=(10, 10)), [1, 3]),
    ],
)
def test_sites_lie_where_the_anchor_points(anchor, expected):
    motif = replace(word_motif("WHDC", PROTEIN), rule=Rule("matrix", anchor=anchor))
    (hits,) = scan([motif], SequenceSet.from_strings(ROWS, alphabet=PROTEIN), pvalue=1e-5)
    assert hits.sites["sequence"].tolist() == expected
