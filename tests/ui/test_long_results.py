"""A result with more rows than are read at once."""

from motiftui.analyses.central.result import Centrality, Result
from motiftui.analyses.running import pack_result
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.storage import values
from motiftui.model.names.labelled import LabelledMotif
from motiftui.project.results.analyses import request_analysis
from motiftui.ui.screens.analyses import ResultScreen
from motiftui.workers.directory import Outcome
from tests.ui.driving import using

COUNT = 2000


def keep_long_result(project):
    motifs = [LabelledMotif(motif.id, motif) for motif in jaspar_core()[:COUNT]]
    rows = [
        Centrality(index, each.label, f"row{index}", 100, 10, 20, 10.0, -1.0, 2.0, (-5, 5), (40, 60))
        for index, each in enumerate(motifs)
    ]
    request = request_analysis(project, "central", {"motifs": "jaspar", "set": "crp"})
    project.results.keep(request, None, Outcome("done", packed=pack_result("central", Result(motifs, rows))))


async def test_its_screen_opens_on_a_few_rows_and_reads_the_rest_afterwards(sample, monkeypatch):
    keep_long_result(sample)
    read, unpack, read_ahead = [], values.unpack_values, ResultScreen._read_ahead
    monkeypatch.setattr(values, "unpack_values", lambda *given: read.append(given) or unpack(*given))
    before = []

    async def count_then_read_ahead(screen):
        before.append(len(read))
        await read_ahead(screen)

    monkeypatch.setattr(ResultScreen, "_read_ahead", count_then_read_ahead)
    async with using(sample) as user:
        await user.press("6 enter")
        await user.sees("row0", "1 of 2,000")
        await user.app.workers.wait_for_complete()
        assert before[0] < COUNT / 4
        assert len(read) == 2 * COUNT
        await user.press("/")
        await user.type("row1999")
        await user.sees(jaspar_core()[COUNT - 1].consensus)
