import numpy as np
import pytest

from motiftui.formats.sequences.records import parse_records
from motiftui.model.errors import ParameterError


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("sequence\tsignal\nACGTAC\t1.5\nGGTTAA\t2000\n", ["seq_1", "seq_2"]),
        ("ACGTAC\t1.5\nGGTTAA\t2000\n", ["seq_1", "seq_2"]),
        ("ACGTAC 1.5\nGGTTAA 2000.0\n", ["seq_1", "seq_2"]),
        ("My assay\t\n\nACGTAC\t1.5\nGGTTAA\t2000\n", ["seq_1", "seq_2"]),
        ("1.5\tACGTAC\n2e3\tGGTTAA\n", ["seq_1", "seq_2"]),
        ("a,ACGTAC,1.5\nb,GGTTAA,2000\n", ["a", "b"]),
        ("probe,intensity\nACGTAC,1.5\nGGTTAA,2000\n", ["seq_1", "seq_2"]),
        ("My assay\nid;Sequence;signal\n7;ACGTAC;1,5\n9;GGTTAA;2.000,0\nTotal;;2001,5\n", ["7", "9"]),
        ('gene,seq,start,batch,fold\na,ACGTAC,5,1,1.5\nb,GGTTAA,9,1,"2,000"\n', ["a", "b"]),
        ("sequence\tsignal\n7\tACGTAC\t1.5\n3\tGGTTAA\t2000\n", ["7", "3"]),
    ],
)
def test_the_only_numeric_column_is_kept(text, names):
    records = parse_records(text)
    assert (records.names, records.letters, records.scores.tolist()) == (names, [b"ACGTAC", b"GGTTAA"], [1.5, 2000])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("x,y\nACGT,weak,a\nGGTT,strong,b", "no column holds numbers"),
        ("x,y\nACGT,1.5,5\nGGTT,2,4", "several columns hold numbers (x, y)"),
        ("x\nACGT,3\nGGTT,3", "x has one constant value, 3"),
    ],
)
def test_a_table_without_scores_says_why(rows, cause):
    records = parse_records(f"sequence,{rows}")
    assert records.scores is None and cause in records.why_unscored and "--scores" in records.why_unscored


def test_a_column_is_chosen_and_turned_so_that_higher_is_better():
    text = "sequence,fold,padj,batch\nACGT,-1,0.01,1\nGGTT,2,0,1\nTTTT,Inf,1,1\n"
    assert parse_records(text, score_column="Fold").scores.tolist() == [-1, 2, 3]
    records = parse_records(text, score_column="3")
    assert (records.score_name, records.scores.tolist()) == ("-log10(padj)", [2, 3, 0])
    for column, cause in [("batch", "constant"), ("sequence", "no numbers"), ("x", "columns are sequence, fold")]:
        with pytest.raises(ParameterError, match=cause):
            parse_records(text, score_column=column)


def test_missing_values_are_counted_and_left_out_only_if_asked():
    text = "sequence,x\nACGT,1.5\n,7\nGGTT,NA\nCCCC,\nTTTT,2\n"
    kept, asked = parse_records(text), parse_records(text, score_column="x")
    assert kept.scores == pytest.approx([1.5, np.nan, np.nan, 2], nan_ok=True)
    assert "2 sequences with a missing value in x" in kept.notes[-1] and "--scores" in kept.notes[-1]
    assert (asked.letters, asked.scores.tolist()) == ([b"ACGT", b"TTTT"], [1.5, 2])
