import gzip
import json
from dataclasses import replace

import numpy as np
import pytest

from motiftui.analyses.exports import export_result
from motiftui.analyses.inputs import InputSet
from motiftui.analyses.scan import run as scan_run
from motiftui.analyses.scan import sources
from motiftui.analyses.scan.export import document
from motiftui.model.alphabet import DNA, PROTEIN, RNA
from motiftui.model.errors import InputError
from motiftui.model.motif import Rule
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin
from motiftui.scanning import stream, windows
from motiftui.views.analyses import render_result
from motiftui.views.parts.text import Canvas
from tests.analyses.direct import analyse, input_set, label
from tests.data import random_strings
from tests.naive.scan import random_motif, word_motif

PROBE = "GCCGGCGGGGCGGGGCGCCGCGGCAGGCGC"
GC_BOX = word_motif("GGGGCGGGG")
MOTIFS = label([random_motif(width, width) for width in (9, 5, 12)])


def scan(motifs, strings, alphabet=DNA, origins=None, sets=None, **values):
    sets = {"set": input_set(SequenceSet.from_strings(strings, alphabet), origins), **(sets or {})}
    return analyse("scan", motifs, sets, **values)


def test_a_site_does_not_depend_on_the_other_sequences():
    alone, among = (scan(label([GC_BOX]), [PROBE, *others]).found[0] for others in ([], ["AT" * 500]))
    assert alone.sites["start"].tolist() == [6]
    assert (alone.sites.tolist(), alone.scores.tolist()) == (among.sites.tolist(), among.scores.tolist())


def test_each_kind_of_background(tmp_path):
    def score(motif=GC_BOX, **values):
        return scan(label([motif]), [PROBE], pvalue=0.01, **values).found[0].scores.max()

    def expected(frequencies):
        return pytest.approx(9 * np.log2(0.925 / frequencies[1]), abs=0.1)

    skewed = np.array([0.4, 0.1, 0.1, 0.4])
    (file := tmp_path / "bg").write_text("# order 0\na 4.0e-01\nc 0.1 # note\nG 0.1\nT 0.4\n# order 1\nAA 0.16\n")
    assert score(replace(GC_BOX, background=skewed)) == expected(skewed)
    assert score(replace(GC_BOX, background=skewed), background="Uniform") == expected([0.25] * 4)
    assert score(background="input") == expected(SequenceSet.from_strings([PROBE]).frequencies(True))
    assert score(sets={"background": input_set(SequenceSet.from_strings(["AAAACGTTTT" * 999]))}) == expected(skewed)
    assert score(sets={"background": InputSet("bg", None, file)}) == expected(skewed)


@pytest.mark.parametrize(
    ("text", "cause"), [("A 0.5\nC 0.5\n", "has the letters AC"), ("A 30\nC 20\nG 20\nT 30\n", "sum to 1")]
)
def test_a_bad_background_file_is_refused(tmp_path, text, cause):
    (file := tmp_path / "bg").write_text(text)
    with pytest.raises(InputError, match=cause):
        scan(MOTIFS, [PROBE], sets={"background": InputSet("bg", None, file)})


@pytest.mark.parametrize(
    ("changes", "alphabet", "strands", "expected"),
    [
        ({}, DNA, None, [1, -1]),
        ({}, RNA, None, [1]),
        ({"alphabet": RNA}, DNA, None, [1]),
        ({"single_strand": True}, DNA, None, [1]),
        ({"rule": Rule("matrix", both_strands=False)}, DNA, None, [1]),
        ({"rule": Rule("matrix", both_strands=True)}, RNA, None, [1]),
        ({"alphabet": RNA}, DNA, "both", [1, -1]),
        ({}, DNA, "given", [1]),
    ],
)
def test_a_motif_keeps_to_its_strands(changes, alphabet, strands, expected):
    motif = replace(word_motif("TGTACATAC"), **changes)
    result = scan(label([motif, GC_BOX]), ["TGTACATAC", "GTATGTACA"], alphabet, strands=strands, pvalue=1e-5)
    assert result.found[0].sites["strand"].tolist() == expected
    assert any("given strand" in note for note in result.notes) == (expected == [1] and alphabet == DNA and not strands)


def test_motifs_too_short_for_the_pvalue_share_one_note():
    result = scan(label([word_motif(word) for word in ("ACGT", "AAC", "GGT", "TTA", "ACGTACGTAC")]), [PROBE])
    assert result.notes[1].startswith("No site of ACGT, AAC, GGT and 1 more can reach p = 0.0001")


def test_a_librarys_pattern_is_matched_as_a_pattern():
    pattern = replace(word_motif("RRAS", PROTEIN), consensus="RR.[ST]", id="PKA", rule=Rule("pattern"))
    result = scan(label([pattern, word_motif("WHDC", PROTEIN)]), ["AWHDCRRWTARRA"], PROTEIN)
    assert [each.letters.tolist() for each in result.found] == [[b"RRWT"], [b"WHDC"]]


@pytest.mark.parametrize("format", ["bed", "gff", "tsv", "json"])
@pytest.mark.parametrize("in_genome", [False, True])
def test_a_stream_has_no_limit_and_is_the_sorted_result(monkeypatch, format, in_genome):
    strings = random_strings(1, 12, 150)
    rng = np.random.default_rng(1)
    origins = [Origin(f"chr{rng.choice([2, 10])}", int(rng.integers(300)), int(rng.choice([1, -1]))) for _ in strings]
    given = {"origins": origins if in_genome else None, "pvalue": 0.02}
    whole = scan(MOTIFS, strings, **given)
    for module, name in [
        (stream, "_BATCH_LETTERS"),
        (stream, "_HELD_SITES"),
        (windows, "MOST_HITS"),
        (scan_run, "_KEPT_SITES"),
    ]:
        monkeypatch.setattr(module, name, 70)
    result, text = scan(MOTIFS, strings, format=format, threads=2, **given)
    assert [each.count for each in result.found] == [len(each.sites) for each in whole.found]
    assert result.site_count > 140 and result.written_to
    assert "written to" in render_result("scan", result, Canvas(80, 24))[0].plain
    if format == "json":
        assert sorted(map(str, json.loads(text)["sites"])) == sorted(map(str, document(whole)["sites"]))
        return
    assert sorted(text.splitlines()) == sorted(b"".join(export_result("scan", whole, format)).decode().splitlines())
    if format == "bed":
        rank = str if in_genome else lambda name: int(name.removeprefix("seq_"))
        places = [(rank(name), int(start), int(end)) for name, start, end, *_ in map(str.split, text.splitlines())]
        assert places == sorted(places)
        with pytest.raises(InputError, match="too many sites to keep"):
            export_result("scan", result, format)


def test_a_genome_is_streamed_from_its_file(tmp_path, monkeypatch):
    strings = random_strings(2, 3, 900)
    (path := tmp_path / "genome.fa.gz").write_bytes(
        gzip.compress("".join(f">seq_{index}\n{text}\n" for index, text in enumerate(strings, 1)).encode())
    )
    monkeypatch.setattr(sources, "_SMALL_FILE", 0)
    given = {"format": "tsv", "pvalue": 0.01, "background": "input"}
    result, text = analyse("scan", MOTIFS, {"set": InputSet("genome", None, path)}, **given)
    assert text == scan(MOTIFS, strings, **given)[1]
    assert len(result.all_sites()) == len(text.splitlines()) - 1 > 50
