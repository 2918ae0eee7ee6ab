import csv
import gzip
import io
import json
from dataclasses import replace

import numpy as np
import pysam
import pytest

from motiftui.analyses.exports import export_result
from motiftui.analyses.variants import alleles, run
from motiftui.analyses.variants.export import document
from motiftui.formats import vcf
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.gaps import Gap
from motiftui.model.sequences import SequenceSet
from motiftui.views.analyses import render_result
from motiftui.views.parts.text import Canvas
from tests.analyses.direct import analyse, label
from tests.data import random_strings
from tests.naive.scan import inserted, random_motif, word_motif
from tests.scanning.direct import scan

HEADER = "##fileformat=VCFv4.2\n##contig=<ID=1>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
WORD = "GATTACAGGC"
GENOME = inserted(random_strings(1, 1, 400)[0], f"C{WORD}T", 99)  # the word starts at POS 101


def to_vcf(records):
    return HEADER + "".join(f"1\t{pos}\t{id}\t{ref}\t{alt}\t.\t.\t.\n" for pos, id, ref, alt in records)


def score(tmp_path, records, motifs=None, genome=GENOME, **values):
    paths = {"vcf": tmp_path / "calls.vcf", "genome": tmp_path / "genome.fa"}
    paths["vcf"].write_text(records if isinstance(records, str) else to_vcf(records))
    paths["genome"].write_text(f">chr1\n{genome[:200].lower()}{genome[200:]}\n")
    return analyse("variants", label(motifs or [word_motif(WORD)]), paths=paths, **values)


def changed_letters(reference, alternate):
    """Where the change starts, and the letters after it: over every way to write it as one edit of fewest letters."""
    shorter = min(len(reference), len(alternate))
    ways = [
        (before, after)
        for before in range(shorter + 1)
        if reference[:before] == alternate[:before]
        for after in [
            max(n for n in range(shorter - before + 1) if alternate.endswith(reference[len(reference) - n :]))
        ]
    ]
    ways = [way for way in ways if sum(way) == max(map(sum, ways))]
    return min(before for before, _ in ways), min(after for _, after in ways)


@pytest.mark.parametrize("seed", range(4))
def test_scores_are_those_of_a_scan_of_both_alleles(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(alleles, "_BATCH", 7)
    monkeypatch.setattr(alleles, "_CUT_AT_ONCE", 16)
    rng = np.random.default_rng(seed)
    genome = random_strings(seed, 1, 90, "AAACGT" * 12 + "N")[0]
    motifs = [random_motif(seed + width, width) for width in (4, 7, 11)]
    records = []
    for index, start in enumerate([0, 89, *rng.integers(0, 90, 30).tolist()]):
        ref = genome[start : start + rng.choice([1, 1, 2, 4])]
        alts = {ref[: rng.integers(2)] + "".join(rng.choice(list("AACGT"), rng.integers(4))) for _ in range(2)}
        records.append((start + 1, f"v{index}", ref, ",".join(sorted(alts - {"", ref})) or "."))
    expected = {}
    for pos, id, ref, alts in records:
        for alt in set(alts.split(",")) - {"."}:
            pair = [genome, genome[: pos - 1] + alt + genome[pos - 1 + len(ref) :]]
            before, after = changed_letters(*pair)
            for index, hits in enumerate(scan(motifs, SequenceSet.from_strings(pair), pvalue=1)):
                sites, best = hits.sites, []
                for allele, text in enumerate(pair):
                    over = (
                        (sites["sequence"] == allele) & (sites["end"] > before) & (sites["start"] < len(text) - after)
                    )
                    best += [(hits.scores[over].max(), sites["log10_pvalue"][over].min())] if over.any() else []
                if len(best) == 2 and min(p for _, p in best) <= np.log10(0.02) and abs(best[0][0] - best[1][0]) > 1e-6:
                    expected[id, alt, f"m{index}"] = pytest.approx([*best[0], *best[1]], abs=1e-4)
    rows = document(score(tmp_path, records, motifs, genome, pvalue=0.02, threads=2))["variants"]
    keys = ["ref_score", "ref_log10_pvalue", "alt_score", "alt_log10_pvalue"]
    assert {(row["id"], row["alt"], row["motif"]): [row[key] for key in keys] for row in rows} == expected
    assert len(rows) == len(expected) > 30
    assert np.diff([abs(row["change"]) for row in rows]).max() < 1e-4


def test_gains_and_losses_are_named_and_drawn(tmp_path):
    genome = inserted(GENOME, DNA.reverse_complement("GATTACTGGC"), 300)
    result = score(
        tmp_path,
        [(304, ".", "A", "T"), (103, "rs1", "TTA", "T"), (20, "far", genome[19], "N")],
        genome=genome,
        pvalue=1e-6,
    )
    rows = [
        [row[key] for key in ("id", "effect", "strand", "ref_site", "alt_site")] for row in document(result)["variants"]
    ]
    assert rows == [
        ["rs1", "loss", "+", WORD, genome[98:103] + "CAGGC"],
        ["1:304:A:T", "gain", "-", "GATTACTGGC", WORD],
    ]
    assert (result.gains, result.losses, result.variant_count) == (1, 1, 3)
    lines = [line.plain.replace(" ", "") for line in render_result("variants", result, Canvas(80, 24))]
    assert [line[-8:] for line in lines if line.endswith(("cREF", "cALT"))] == ["caggcREF", "caggcALT"]
    assert b"REF" in b"".join(export_result("variants", result, "svg"))


def test_an_indel_in_a_repeat_scores_the_same_wherever_it_is_put(tmp_path):
    genome = inserted(GENOME, "CAAAAAAGTCGC", 250)
    records = [(251 + shift, f"v{shift}", genome[250 + shift : 252 + shift], genome[250 + shift]) for shift in range(6)]
    motifs = [word_motif("CAAAAAAGTC"), word_motif("AAAAGTCGC")]
    changes = score(tmp_path, records, motifs, genome).changes
    assert changes.motifs.tolist() == [0] * 6  # the second motif's site survives
    assert len(np.unique(changes.scores, axis=0)) == 1


def test_an_insertion_in_a_gap_costs_what_the_new_length_does(tmp_path):
    motif = replace(word_motif("GTCATGNNNNTTGCAC"), gap=Gap(6, 4, (0.8, 0.2)))
    genome = inserted(GENOME, "GTCATGACCATTGCAC", 250)
    result = score(tmp_path, [(258, "longer", "C", "CG")], [motif], genome)
    assert result.changes.differences.tolist() == pytest.approx([-2], abs=1e-4)
    assert result.allele_words(0)[0] == ("REF", "GTCATG    TTGCAC")


def test_what_cannot_be_scored_is_counted_by_cause(tmp_path):
    records = [(101, "a", "G", "A,<DEL>,*"), (102, "b", "C", "G"), (103, "c", "A", "T"), (900, "d", "A", "C")]
    result = score(tmp_path, to_vcf(records) + "Un\t5\te\tA\tC\t.\t.\t.\n")
    assert (result.variant_count, result.mismatched) == (1, 3)
    assert [note.split(",")[0] for note in result.notes[:4]] == [f"Left out {n} of 7 variants" for n in (2, 1, 1, 2)]
    assert "wrong assembly" in result.notes[0]


def test_the_wrong_assembly_is_refused(tmp_path):
    other = random_strings(9, 1, 400)[0]
    records = [(pos, ".", other[pos - 1], "ACGTA"["ACGT".index(other[pos - 1]) + 1]) for pos in range(1, 400, 5)]
    assert score(tmp_path, records, genome=other).mismatched == 0
    with pytest.raises(InputError, match=r"of 80 variants disagrees .* wrong assembly"):
        score(tmp_path, records)


@pytest.mark.parametrize("format", ["tsv", "json"])
def test_a_file_has_every_change_and_the_result_the_largest(tmp_path, monkeypatch, format):
    records = [
        (pos, f"=v{pos}", GENOME[pos - 1], "ACGTA"["ACGT".index(GENOME[pos - 1]) + 1]) for pos in range(101, 111)
    ]
    whole = document(score(tmp_path, records))["variants"]
    monkeypatch.setattr(run, "KEPT_CHANGES", 3)
    result, text = score(tmp_path, records, format=format)
    assert (len(result.changes), result.change_count) == (3, 10)
    assert "largest 3" in score(tmp_path, records).notes[-1]
    if format == "json":
        assert json.loads(text)["variants"] == whole
    else:
        rows = [(row["id"], float(row["alt_score"])) for row in csv.DictReader(io.StringIO(text), delimiter="\t")]
        assert rows == [("'" + row["id"], pytest.approx(row["alt_score"], abs=1e-3)) for row in whole]


def test_no_change_is_an_empty_result(tmp_path):
    result, text = score(tmp_path, [(20, ".", GENOME[19], "N")], format="tsv")
    assert document(result)["variants"] == text.splitlines()[1:] == []
    assert "0 sites gained" in render_result("variants", result, Canvas(80, 24))[0].plain


def test_a_vcf_reads_the_same_however_it_was_saved(tmp_path):
    text = to_vcf([(5, "a", "A", "c,GT"), (9, ".", "TG", "T"), (12, "c", "G", ".")])
    expected = [("a", "1", 4, "A", "C"), ("a", "1", 4, "A", "GT"), ("", "1", 8, "TG", "T"), ("c", "1", 11, "G", ".")]
    with_samples = text.replace("INFO\n", "INFO\tFORMAT\tS1\n").replace(".\n", "DP=3\tGT\t0/1\n")
    path = tmp_path / "calls"
    for saved in [
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n", "\n\n"),
        text[:-1],
        text.replace("\n", " \n"),
        with_samples,
        text,
    ]:
        for compress in (gzip.compress, bytes):
            path.write_bytes(compress(saved.encode()))
            assert list(vcf.read_variants(path)) == expected
    with pysam.VariantFile(path) as source, pysam.VariantFile(tmp_path / "b.bcf", "wb", header=source.header) as binary:
        for record in source:
            binary.write(record)
    assert list(vcf.read_variants(tmp_path / "b.bcf")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not VCF"),
        (">chr1\nACGT\n", "is not VCF"),
        (HEADER, "no variant that can be scored"),
        (to_vcf([(5, "a", "A", "C")]) + "\n1\tfive\tb\tA\tC\t.\t.\t.\n", "line 6 is not a VCF record"),
        (HEADER + "1\t5\n", "line 4 is not a VCF record"),
    ],
)
def test_a_bad_vcf_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        score(tmp_path, text)
