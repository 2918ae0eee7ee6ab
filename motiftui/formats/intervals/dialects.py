"""The table of peak dialects: how each is recognised, where it counts from, what ranks it, and where its summit is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Row = Sequence[str]


class Summit(NamedTuple):
    columns: tuple[str, ...]
    # "offset" is from the peak's start; "range" is a stretch in BED's coordinates, whose middle is taken.
    form: Literal["offset", "offset from 1", "position", "range"]


@dataclass(frozen=True)
class Dialect:
    name: str
    origin: int | None  # the number of a chromosome's first letter; None where the table does not say
    ranks: tuple[str, ...]  # the first of these columns that varies ranks the peaks, and later ones break ties
    summit: Summit | None = None
    headings: str = ""  # a pattern that its simplified headings match, joined by spaces
    columns: tuple[str, ...] = ()  # of a file with no headings
    cells: str = ""  # a pattern that each row of such a file matches, joined by tabs
    fits: Callable[[Sequence[Row]], bool] = lambda rows: True
    minus: tuple[str, ...] = ("-", "-1", "\N{MINUS SIGN}", "\N{EN DASH}")
    in_bins: bool = False  # peaks are whole bins, and end at their last letter, not after it

    def matches_rows(self, rows: Sequence[Row]) -> bool:
        pattern = re.compile(self.cells.format(**_CELL_PATTERNS).replace(" ", "\t"))
        lines = ("\t".join(cell.replace("\t", " ") for cell in row) for row in rows)
        return all(map(pattern.fullmatch, lines)) and self.fits(rows)


_POSITION = r"[\d.,]+(?:[eE]\+\d+)?"
_CELL_PATTERNS = {
    "place": rf"[^\t]+\t{_POSITION}\t{_POSITION}",
    "position": _POSITION,
    "text": r"[^\t]*",
    "whole": r"-?\d+(?:[.,]0+)?",
    "number": r"(?i:[-+(\u2212]?[\d.,\uff0e]+(?:e[-+]?\d+)?[-)]?|-?inf|n/?a|nan|#[^\t]*|)",
    "chance": r"(?:0(?:[.,]\d*)?|1(?:[.,]0*)?|[\d.,]+[eE]-\d+)",
    "strand": r"[-+.*?\u2212\u2013]?",
    "more": r"(?:\t.*)?",
}


def _has_thick_part(rows: Sequence[Row]) -> bool:
    """BED's columns 7 and 8 lie within the interval, as a signal and a p-value seldom do."""
    places = [[row[1], row[6], row[7], row[2]] for row in rows]
    return all(all(map(str.isdecimal, each)) and each == sorted(each, key=int) for each in places)


def _has_fractions(column: int) -> Callable[[Sequence[Row]], bool]:
    return lambda rows: not all(row[column].isdecimal() or row[column] in ("", ".") for row in rows)


def _has_tiny_scores(rows: Sequence[Row]) -> bool:
    return any(re.search(r"[eE]-|^0[.,]0000\d*[1-9]", row[4]) for row in rows)


def _has_summits(rows: Sequence[Row]) -> bool:
    """bedtools may put a second interval after a broadPeak's columns, and its chromosome may be a number."""
    return not all(row[9] == row[0] and len(row) >= 12 for row in rows)


def _has_values(rows: Sequence[Row]) -> bool:
    """Numbers that mostly go up in ones are names."""
    if not all(row[3].isdecimal() for row in rows):
        return True
    ids = {int(row[3]) for row in rows}
    return 2 * sum(each + 1 in ids for each in ids) < len(rows)


_PLACE = ("chrom", "start", "end")
_BED = (*_PLACE, "name", "score", "strand")
_ENCODE = (*_BED, "signalValue", "-log10(pValue)", "-log10(qValue)")
_ENCODE_RANKS = ("signalValue", "-log10(pValue)", "-log10(qValue)", "score")
_ENCODE_CELLS = "{place} {text} {text} {strand} {number} {number} {number}"
_BED12 = (*_BED, "thickStart", "thickEnd", "itemRgb", "blockCount", "blockSizes", "blockStarts")
_SICER = ("ChIP_island_read_count", "CONTROL_island_read_count", "p_value", "fold_change", "FDR")
_EPIC2 = ("PValue", "Score", "Strand", "ChIPCount", "InputCount", "FDR", "log2FoldChange")
_PEAK_OFFSET = Summit(("peak",), "offset")
_FOLDS = ("fold_enrichment", "log2FoldChange", "logFC", "Fold")
_USUAL_RANKS = ("signalValue", "signal", "score", "log10pvalue", "pvalue", "pval", "padj", "FDR", "qvalue", *_FOLDS)

BED = Dialect("BED", 0, ("score",), columns=_BED)
BROAD_PEAK = Dialect("broadPeak", 0, _ENCODE_RANKS, columns=_ENCODE, cells=_ENCODE_CELLS + "{more}")
PICARD = Dialect("a Picard interval list", 1, (), columns=(*_PLACE, "strand", "name"))
# GEM's own narrowPeak output takes an event's position as counted from 0, and its IP reads as the signal.
GEM = Dialect("GEM events", 0, ("IP",))

# The first to match names the file.
UNHEADED_DIALECTS = (
    Dialect(
        "GFF", 1, ("score",),
        columns=("chrom", "source", "type", "start", "end", "score", "strand", "phase", "attributes"),
        cells=r"{text} {text} (?!\d+\t){text} {text} {text} {number} {strand} [012.]{more}",
    ),
    Dialect(
        "SAF or HOMER", 1, (), columns=("name", *_PLACE, "strand"), cells="{text} {place} [-+.]{more}",
    ),
    Dialect(
        "SEACR", 0, ("total signal", "max signal"), Summit(("max signal region",), "range"),
        columns=(*_PLACE, "total signal", "max signal", "max signal region"),
        cells=r"{place} {number} {number} \S+:\d+-\d+{more}",
    ),
    Dialect(
        "epic2", 0, ("PValue", "log2FoldChange"), columns=(*_PLACE, *_EPIC2), in_bins=True,
        cells=r"{place} {chance} {number} \. {whole} {whole} {chance} {number}", fits=_has_fractions(3),
    ),
    Dialect(
        "SICER", 0, ("p_value", "fold_change"), columns=(*_PLACE, *_SICER), in_bins=True,
        cells="{place} {whole} {whole} {chance} {number} {chance}",
    ),
    Dialect(
        "CLIPper", 0, ("p-value",), Summit(("centre start", "centre end"), "range"),
        columns=(*_PLACE, "name", "p-value", "strand", "centre start", "centre end"),
        cells="{place} {text} {chance} [-+] {position} {position}", fits=_has_fractions(4),
    ),
    Dialect(
        "gappedPeak", 0, _ENCODE_RANKS, columns=(*_BED12, *_ENCODE[6:]),
        cells=r"{place}(?: {text}){{6}} \d+ [\d,]+ [\d,]+ {number} {number} {number}", fits=lambda rows: all(
            len(row[10].rstrip(",").split(",")) == int(row[9]) for row in rows
        ),
    ),
    Dialect("BED", 0, ("score",), columns=_BED12, cells="{place}(?: {text}){{5,}}", fits=_has_thick_part),
    Dialect(  # as MACS, SPP, Genrich, IDR and ENCODE's eCLIP pipeline write it
        "narrowPeak", 0, _ENCODE_RANKS, _PEAK_OFFSET, columns=(*_ENCODE, "peak"),
        cells=_ENCODE_CELLS + r" (?:[-\u2212]?\d+(?:[.,]0+)?|\.|NA){more}", fits=_has_summits,
    ),
    BROAD_PEAK,
    Dialect(
        "PureCLIP sites", 0, ("score",), columns=(*_PLACE, "state", "score", "strand"),
        cells="{place} 3 {number} [-+]{more}",
    ),
    Dialect(
        "PureCLIP regions", 0, ("score",), columns=(*_PLACE, "site scores", "score", "strand"),
        cells="{place} (?:{number};)+ {number} [-+]{more}",
    ),
    Dialect(
        "eCLIP", 0, ("-log10(p-value)", "log2 fold change"),
        columns=(*_PLACE, "-log10(p-value)", "log2 fold change", "strand"),
        cells="{place} {number} {number} [-+]", fits=_has_fractions(3),
    ),
    Dialect(
        "BED with p-values", 0, ("p-value",), columns=(*_PLACE, "name", "p-value", "strand"),
        cells="{place} {text} {chance}{more}", fits=_has_tiny_scores,
    ),
    Dialect(  # its island.bed and scoreisland, told from bedGraph by starts and ends that fit bins of 50, 100 or 200
        "SICER islands", 0, ("value",), columns=(*_PLACE, "value"), in_bins=True,
        cells=r"{text} (?:0|\d*[05]0) \d*[49]9 (?!\.?$){number}", fits=_has_values,
    ),
    Dialect(
        "bedGraph", 0, ("value",), columns=(*_PLACE, "value"), cells=r"{place} (?!\.?$){number}", fits=_has_values,
    ),
    BED,
)  # fmt: skip

HEADED_DIALECTS = (
    Dialect(
        "a MACS 1.4 table", 1, ("-10*log10(pvalue)", "fold_enrichment"), Summit(("summit",), "offset from 1"),
        headings="length summit tags",
    ),
    Dialect(
        "a MACS table", 1, ("-log10(pvalue)", "fold_enrichment", "pileup"), Summit(("abs_summit",), "position"),
        headings="abssummit|length pileup",
    ),
    Dialect(
        "a HOMER table", 1, ("findPeaks Score", "Normalized Tag Count", "Peak Score", "Stat"), minus=("-", "1"),
        headings=r"^(peakid|name)cmd|^peakid chr start end strand|normalizedtagcount|findpeaksscore",
    ),
    Dialect("SAF", 1, _USUAL_RANKS, headings="^geneid chr start end strand"),
    Dialect("epic2", 0, ("PValue", "log2FoldChange", "Score"), headings="chipcount|fcko fcwt", in_bins=True),
    Dialect("SICER", 0, ("p_value", "fold_change", _SICER[0]), headings="chipislandreadcount", in_bins=True),
    Dialect("a DiffBind table", 1, ("p-value", "FDR", "Fold"), headings=r"\bconc\b|\bfold pvalue\b"),
    Dialect("a DESeq2 table", 1, ("pvalue", "padj", "log2FoldChange"), headings="basemean"),
    Dialect("a GRanges table", 1, _USUAL_RANKS, _PEAK_OFFSET, headings="seqnames"),
    Dialect("narrowPeak", 0, _USUAL_RANKS, _PEAK_OFFSET, headings="signalvalue pvalue qvalue peak"),
    Dialect("BED", 0, _USUAL_RANKS, _PEAK_OFFSET, headings="chromstart|signalvalue|^chrom start end name score"),
    Dialect("a table", None, _USUAL_RANKS, Summit(("summit",), "offset")),
)  # fmt: skip
