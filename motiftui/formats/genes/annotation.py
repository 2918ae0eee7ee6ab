"""The transcripts of a GTF, GFF3 or BED12 file, which is read line by line and never held."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from sys import intern
from typing import NamedTuple

from motiftui.formats.text import open_text
from motiftui.model.errors import InputError

_ID_KEYS = ("ID", "gene_id", "transcript_id", "locus_tag", "old_locus_tag")
_SYMBOL_KEYS = ("gene_name", "gene", "gene_symbol", "Name", "transcript_name", "transcript_symbol")
_GTF_TRANSCRIPT = re.compile(r'transcript_id +"?([^";]*)')
_GFF_PARENTS = re.compile(r"Parent=([^;\n]*)")
_TRANSCRIPT_TYPE = re.compile(r"(?i)gene$|RNA$|transcript$|gene_segment$")
_CODING_TYPES = {"CDS", "start_codon", "stop_codon"}  # a GTF's CDS leaves out the stop codon
_PART_TYPES = {"exon", "five_prime_UTR", "three_prime_UTR", *_CODING_TYPES}


class Name(NamedTuple):
    text: str
    is_id: bool


@dataclass(slots=True, eq=False)
class Transcript:
    """Or a gene that has none, as in most bacterial annotations. Positions are 0-based, and ends exclusive."""

    chromosome: str
    start: int
    end: int
    strand: int
    gene: str  # its id
    symbol: str  # the gene's, or else an id
    names: tuple[Name, ...]  # those of its own and its gene's that were asked for
    coding: tuple[int, int] | None = None  # from the first to the last coding letter, with the stop codon
    exons: "array[int] | None" = None  # start, end, start, end and so on, in no order

    @property
    def transcription_start(self) -> int:
        """The boundary before the first letter that is transcribed."""
        return self.start if self.strand > 0 else self.end


@dataclass
class _Reader:
    is_wanted: Callable[[str], bool]
    with_exons: bool
    genes: dict[tuple[str, str], Transcript] = field(default_factory=dict)  # by chromosome and id, as are the next
    transcripts: dict[tuple[str, str], Transcript] = field(default_factory=dict)
    orphans: list[tuple[tuple[str, str], str, int, int]] = field(default_factory=list)  # parts before their parents
    dialects: dict[tuple[bool, bool], object] = field(default_factory=dict)  # how attributes are parted and ended

    def read_bed(self, cells: list[str]) -> None:
        start, end, name = int(cells[1]), int(cells[2]), cells[3]
        names = (Name(name, True),) if self.is_wanted(name) else ()
        transcript = Transcript(intern(cells[0]), start, end, _parse_strand(cells[5]), name, name, names)
        if len(cells) >= 8 and int(cells[6]) < int(cells[7]):
            transcript.coding = int(cells[6]), int(cells[7])
        if len(cells) >= 12:
            sizes, offsets = (map(int, cell.strip(",").split(",")) for cell in cells[10:12])
            for size, offset in zip(sizes, offsets, strict=True):
                self._add_part(transcript, "exon", start + offset, start + offset + size)
        self.transcripts[cells[0], str(len(self.transcripts))] = transcript

    def read_gtf(self, cells: list[str]) -> None:
        found = _GTF_TRANSCRIPT.search(cells[8])
        if cells[2] == "gene" or not (found and found[1]):
            if cells[2] in ("gene", "CDS", "exon"):
                gene = self._parse_feature(cells)[0]
                gene = self.genes.setdefault((gene.chromosome, gene.gene), gene)
                self._add_part(gene, cells[2], int(cells[3]) - 1, int(cells[4]))
            return
        transcript = self.transcripts.get((cells[0], found[1]))
        if transcript is None:
            transcript = self._parse_feature(cells)[0]
            self.transcripts[transcript.chromosome, found[1]] = transcript
        self._add_part(transcript, cells[2], int(cells[3]) - 1, int(cells[4]))

    def read_gff3(self, cells: list[str]) -> None:
        parents = _GFF_PARENTS.search(cells[8])
        if parents and cells[2] in _PART_TYPES:
            start, end = int(cells[3]) - 1, int(cells[4])
            for parent in parents[1].strip().split(","):
                key = cells[0], parent
                if owner := self.transcripts.get(key) or self.genes.get(key):
                    self._add_part(owner, cells[2], start, end)
                else:
                    self.orphans.append((key, cells[2], start, end))
        elif cells[2] == "CDS" or _TRANSCRIPT_TYPE.search(cells[2]):
            feature, id = self._parse_feature(cells)
            feature.gene = parents[1].strip().split(",")[0] if parents else id
            (self.transcripts if parents else self.genes).setdefault((feature.chromosome, id), feature)
            if cells[2] == "CDS":
                feature.coding = feature.start, feature.end

    def _parse_feature(self, cells: list[str]) -> tuple[Transcript, str]:
        """And its GFF3 ID, as its children's lines spell it."""
        from gffutils.feature import feature_from_line  # slow to import

        style = "; " in cells[8], cells[8].endswith(";")
        feature = feature_from_line("\t".join(cells), dialect=self.dialects.get(style))
        attributes = dict(feature.attributes.items())
        if len(attributes) > 2:  # enough to show how the file parts them; telling that again triples the time
            self.dialects[style] = feature.dialect
        # Ensembl's GFF3 has ID=gene:ENSG01, and NCBI's ID=rna-NM_01.
        ids = [re.sub(r"^(gene|transcript|rna)[:-]", "", each) for key in _ID_KEYS for each in attributes.get(key, ())]
        ids += re.findall(r"GeneID:(\d+)", cells[8]) if "GeneID:" in cells[8] else []
        symbols = [each for key in _SYMBOL_KEYS for each in attributes.get(key, ())]
        names = (*(Name(each, True) for each in ids), *(Name(each, False) for each in symbols))
        gene = next(iter(attributes.get("gene_id", ())), "")
        transcript = Transcript(
            intern(cells[0]),
            int(cells[3]) - 1,
            int(cells[4]),
            _parse_strand(cells[6]),
            intern(gene),
            intern(next(chain(symbols, filter(None, [gene]), ids), "unnamed")),
            tuple(name for name in names if self.is_wanted(name.text)),
        )
        id = re.search(r"(?:^|;) *ID=([^;\n]*)", cells[8]) if "ID" in attributes else None
        return transcript, id[1].strip() if id else f"{cells[3]}-{cells[4]}"

    def _add_part(self, transcript: Transcript, type: str, start: int, end: int) -> None:
        if start < transcript.start:
            transcript.start = start
        if end > transcript.end:
            transcript.end = end
        if type in _CODING_TYPES:
            first, last = transcript.coding or (start, end)
            transcript.coding = min(first, start), max(last, end)
        elif self.with_exons and type in _PART_TYPES:
            if transcript.exons is None:
                transcript.exons = array("q")
            transcript.exons.extend((start, end))

    def finish(self) -> list[Transcript]:
        for key, type, start, end in self.orphans:
            if owner := self.transcripts.get(key) or self.genes.get(key):
                self._add_part(owner, type, start, end)
        found, childless = [], dict(self.genes)
        for transcript in self.transcripts.values():
            key = transcript.chromosome, transcript.gene
            if gene := self.genes.get(key):
                transcript.symbol = gene.symbol
                transcript.names += tuple(name for name in gene.names if name not in transcript.names)
                childless.pop(key, None)
            elif self.transcripts.get(key, transcript) is not transcript and self.genes:
                continue  # a mature miRNA, whose parent is the transcript
            found.append(transcript)
        return found + list(childless.values())


def read_transcripts(path: Path | str, is_wanted: Callable[[str], bool], with_exons: bool) -> list[Transcript]:
    """Every transcript; but of their many names, only those that `is_wanted` takes."""
    reader, read = _Reader(is_wanted, with_exons), None
    with open_text(path) as handle:
        for number, line in _read_rows(handle):
            read = read or _choose_format(line, reader)
            try:
                if read:
                    read(line.split("\t") if "\t" in line else line.split(None, -1 if read == reader.read_bed else 8))
                elif re.search(r"\t[-+]\t", line):
                    raise ValueError  # with a strand, it is no title or heading
            except (ValueError, IndexError, OverflowError):
                raise InputError(
                    f"{path}, line {number}: this feature has a missing or malformed field: {line[:60]!r}."
                ) from None
    if transcripts := reader.finish():
        return transcripts
    raise InputError(f"{path} holds no genes. An annotation must be GTF, GFF3, or BED with names and strands.")


def _read_rows(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if line.startswith(("##FASTA", ">")):
            return
        if (line := line.strip()) and line[0] != "#":
            yield number, _unquote_cells(line) if '\t"' in line else line


def _unquote_cells(line: str) -> str:
    """Spreadsheets, pandas and R quote a cell that has a comma or a quote, as a GTF's attributes do."""
    cells = (re.sub(r'["\\]"', '"', cell[1:-1]) if cell[:1] == cell[-1:] == '"' else cell for cell in line.split("\t"))
    return "\t".join(cells)


def _choose_format(line: str, reader: _Reader) -> Callable[[list[str]], None] | None:
    if re.match(r"\S+\s+\d+\s+\d+\s+\S+\s+\S+\s+[-+.](\s|$)", line):
        return reader.read_bed
    if feature := re.match(r".+?\s\d+\s+\d+\s+\S+\s+[-+.?]\s+[012.]\s+(\w+=|(.*; *)?(gene|transcript)_id )", line):
        return reader.read_gff3 if feature[1].endswith("=") else reader.read_gtf
    return None


def _parse_strand(cell: str) -> int:
    if cell not in ("+", "-", ".", "?"):
        raise ValueError(cell)
    return -1 if cell == "-" else 1
