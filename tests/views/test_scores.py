from dataclasses import replace

import pytest

from motiftui.model.motif import Score
from motiftui.stats.artefacts import COMPOSITION, LONG_REPEAT
from motiftui.views.motifs import render_scores
from tests.naive.scan import word_motif


@pytest.mark.parametrize(("flag", "advised"), [(None, True), (LONG_REPEAT, False), (COMPOSITION, False)])
def test_a_rerun_is_advised_only_where_it_would_hold_sequences_out(flag, advised):
    motif = replace(word_motif("GATAAG"), score=Score(0.5, 0.1, 5.0, None, 0.7, 8.0, False, flag))
    (line,) = render_scores(motif, 200)
    assert ("rerun" in line.plain) == advised
