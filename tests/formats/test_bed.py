import numpy as np
import pytest

from motiftui.formats.intervals.bed import Interval, parse_intervals, read_intervals
from motiftui.formats.intervals.known_sites import read_known_sites
from motiftui.formats.spreadsheets import parse_numbers
from motiftui.model.errors import InputError
from motiftui.model.sets.records import Origin
from tests.formats.saving import WAYS, saved, survivors

PEAKS = "chr1\t100000\t100200\tp1\t850\t.\t12.5\t3\t2\t60\nchr2\t5\t50\t.\t0\t-\t7\t-1\t-1\t-1\n"
INTERVALS = [Interval("chr1", 100000, 100200, "p1", 1, 100060), Interval("chr2", 5, 50, "", -1)]


def intervals_of(text):
    return parse_intervals(text).intervals


@pytest.mark.parametrize("way", WAYS)
def test_however_saved(tmp_path, way):
    assert read_intervals(saved(tmp_path, PEAKS, way)).intervals == INTERVALS


@pytest.mark.parametrize(
    "text",
    [
        '# made by hand\nbrowser position chr1:1-9\ntrack name="a, b, c" type=narrowPeak\n' + PEAKS,
        "Peaks of 2020\t\t\n" + PEAKS + "\t\t\t\n",
        "#chrom\tchromStart\tchromEnd\tname\tscore\tstrand\tsignalValue\tpValue\tqValue\tpeak\n" + PEAKS,
        "V1\tV2\tV3\n" + PEAKS,
        PEAKS.replace("\t", "  "),
        PEAKS.replace("\t", ","),
        PEAKS.replace("\t", ";").replace("12.5", "12,5"),
        PEAKS.replace("\t100000", " 100000"),
        PEAKS.replace("100000", "1e+05").replace("100200", '"100,200"').replace("chr1", '"chr1"'),
        '"","Strand","Chr","Start","End","summit","score","name","signal"\n'
        '"1","*","chr1",100000,100200,100060,850,"p1",12.5\n"2","-","chr2",5,50,NA,0,"",7\n',
    ],
)
def test_oddities(text):
    table = parse_intervals(text)
    assert table.intervals == INTERVALS
    assert parse_numbers(next(iter(table.ranks.values()))).tolist() == [12.5, 7]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chr1\t9\t5\n", "line 1: the end comes before"),
        ("chr1\t-1\t5\n", "line 1: a position"),
        ("chr1\tx\t5\n" + PEAKS, "line 1: a position"),
        ("chr1\t1.23E+08\t1.23E+08\n", "written in full"),
        (PEAKS + "chr1\t5\n", "line 3: expected"),
        (">a\nACGT\n", "not BED"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        intervals_of(text)


@pytest.mark.parametrize("separator", ["\t", " ", ",", ";"])
def test_random_files_come_back(separator):
    rng = np.random.default_rng(3)
    rows = [
        Interval(
            rng.choice(["1", "chrX", "track", "gi|1|x|"]),
            start,
            start + rng.integers(900),
            f"p{start}",
            strand,
        )
        for start, strand in zip(rng.integers(3 * 10**9, size=200), rng.choice([1, -1], 200), strict=True)
    ]
    text = "\n".join(
        separator.join([*map(str, row[:4]), str(rng.random()), "+" if row.strand > 0 else "-"]) for row in rows
    )
    assert intervals_of(text) == rows


@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_damage_is_read_or_refused(separator):
    text = ("chrom\tstart\tend\n" * (separator == ",") + PEAKS).replace("\t", separator)
    for intervals in survivors(intervals_of, text, 4, 1000):
        assert all(0 <= each.start <= (each.summit or each.start) <= each.end for each in intervals)


def test_known_sites_in_either_coordinates(tmp_path):
    def read(text):
        origins = [Origin("chr1", 100), Origin("chr1", 110, -1)]
        sites = read_known_sites(saved(tmp_path, text), ["a", "b"], [20, 30], origins)
        return sites[["sequence", "start", "end", "strand"]].tolist()

    assert read("b\t3\t9\t.\t0\t-\na\t0\t4\nother\t0\t4\n") == [(0, 0, 4, 1), (1, 3, 9, -1)]
    assert read("1\t112\t122\nchr1\t140\t150\n") == [(0, 12, 20, 1), (1, 18, 28, -1)]
    assert read("# no sites\n") == []
    with pytest.raises(InputError, match="past the end of a"):
        read("a\t15\t21\n")
    with pytest.raises(InputError, match="none of the set's"):
        read("chr2\t1\t2\n")


@pytest.mark.parametrize("row", ["Total\t110\t250", "TOTAL\t\t\t2", '"Grand Total",110,250', "Sum: 110 250", "Total"])
def test_a_spreadsheet_s_total_row_is_no_interval(row):
    rows = "chr1\t10\t50\ntotal_2\t100\t200\n"
    assert [each.chromosome for each in intervals_of(rows + row)] == ["chr1", "total_2"]
