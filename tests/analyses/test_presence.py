import csv
import io

import pytest

from motiftui.analyses.exports import export_result
from motiftui.analyses.presence import export, run
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin
from motiftui.scanning import stream
from motiftui.views.analyses import render_result
from motiftui.views.parts.text import Canvas
from tests.analyses.direct import analyse, input_set, label
from tests.data import random_strings
from tests.naive.scan import ragged_set, random_motif, word_motif
from tests.scanning.direct import scan


def read_table(result):
    return list(
        csv.DictReader(io.StringIO(b"".join(export_result("presence", result, "tsv")).decode()), delimiter="\t")
    )


@pytest.mark.parametrize("batch", [11, 10**6])
def test_each_cell_summarises_a_scan(monkeypatch, batch):
    sequences, motifs = ragged_set(3), [random_motif(width, width) for width in (4, 9, 6)]
    scanned = scan(motifs, sequences, pvalue=0.04)
    monkeypatch.setattr(stream, "_BATCH_LETTERS", batch)
    monkeypatch.setattr(export, "_CELLS_AT_ONCE", 7)
    result = analyse("presence", label(motifs), {"set": input_set(sequences)}, pvalue=0.04)
    rows, documents = read_table(result), export.document(result)["sequences"]
    assert [row["sequence"] for row in rows] == list(sequences.names)
    assert result.cells.counts.max() > 3
    for index, row in enumerate(rows):
        for number, hits in enumerate(scanned):
            own = hits.take(hits.sites["sequence"] == index)
            cell = [row[f"m{number}_{part}"] for part in ("count", "score", "start", "strand")]
            if not len(own):
                assert cell == ["0", "", "", ""]
                continue
            starts, ends = own.sites["start"], own.sites["end"]
            runs = sum(start >= ends[:place].max(initial=0) for place, start in enumerate(starts))
            best = own.sites[own.scores.round(6).argmax()]
            assert (int(cell[0]), float(cell[1])) == (runs, pytest.approx(own.scores.max(), abs=1e-3))
            assert cell[2:] == [str(best["start"]), "+" if best["strand"] > 0 else "-"]
            assert [each["count"] for each in documents[index]["motifs"] if each["motif"] == f"m{number}"] == [runs]


def test_a_palindrome_counts_once_and_peaks_keep_their_coordinates():
    peaks = input_set(SequenceSet.from_strings(["CCTGACGTCACC", "AAAA"]), [Origin("chr2", 100), Origin("chr1", 7, -1)])
    result = analyse("presence", label([word_motif("TGACGTCA")]), {"set": peaks})
    assert [list(row.values())[:5] for row in read_table(result)] == [
        ["seq_1", "chr2", "100", "112", "1"],
        ["seq_2", "chr1", "7", "11", "0"],
    ]
    lines = [line.plain for line in render_result("presence", result, Canvas(80, 24))]
    assert lines[0] == "A site in 1 of 2 sequences"
    assert "@3+" in lines[-2]


@pytest.mark.parametrize(("pattern", "cell"), [("GATTACA", ["2", "0", "9", "+"]), ("CCCCCCC", ["0", "", "", ""])])
def test_a_patterns_best_site_has_the_fewest_errors(pattern, cell):
    sets = {"set": input_set(SequenceSet.from_strings(["GATTTCAGGGATTACA"]))}
    [row] = read_table(analyse("presence", [], sets, pattern=pattern, mismatches=1))
    assert list(row.values())[1:] == cell


def test_a_table_past_the_limit_is_refused_before_the_limit_is_reached(monkeypatch):
    sets = {"set": input_set(SequenceSet.from_strings(random_strings(1, 1000, 50)))}
    check, counts = run._check_size, []
    monkeypatch.setattr(stream, "_BATCH_LETTERS", 500)
    monkeypatch.setattr(run, "_check_size", lambda cells, *rest: (counts.append(cells), check(cells, *rest)))
    monkeypatch.setattr(run, "_MOST_CELLS", 1000)
    assert len(analyse("presence", [], sets, pattern="AN").cells.counts) == 1000
    monkeypatch.setattr(run, "_MOST_CELLS", 400)
    with pytest.raises(InputError, match="more than 400 filled cells"):
        analyse("presence", [], sets, pattern="AN")
    assert counts[-1] < 100
