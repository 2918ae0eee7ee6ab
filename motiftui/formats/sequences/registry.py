"""The table of sequence formats."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from motiftui.formats.sequences.batch import Batch
from motiftui.formats.sequences.fasta import HEADER_START, parse_fasta
from motiftui.formats.sequences.plain import TABLE_SIGNATURE, parse_table
from motiftui.formats.text import HEAD


class SequenceFormat(NamedTuple):
    signature: str  # a regular expression that the head of such a file matches
    parse: Callable[[str, str], Iterable[Batch]] | None = None  # of the text and its source; None for Biopython's


# The first signature to match names the format.
SEQUENCE_FORMATS = {
    "pir": SequenceFormat(r"\A\s*>(P1|F1|D[1LC]|R[LC]|N[13]|XX);"),
    "fastq": SequenceFormat(r"\A\s*@.*\n[^+]*\n\+"),
    "clustal": SequenceFormat(r"\A\s*(CLUSTAL|MUSCLE|PROBCONS|MSAPROBS|Kalign)\b[^>]*\Z"),
    "stockholm": SequenceFormat(r"\A\s*# STOCKHOLM"),
    "nexus": SequenceFormat(r"(?i)\A\s*#NEXUS"),
    "seqxml": SequenceFormat(r"<seqXML"),
    "uniprot-xml": SequenceFormat(r"<uniprot"),
    "genbank": SequenceFormat(r"(?m)^LOCUS   "),
    "swiss": SequenceFormat(r"(?m)^ID   .* AA\.\s*$"),
    "embl": SequenceFormat(r"(?m)^ID   "),
    "msf": SequenceFormat(r"MSF: *\d+ +Type:"),
    "fasta": SequenceFormat(HEADER_START, parse_fasta),
    "phylip-relaxed": SequenceFormat(r"\A\s*\d+ +\d+ *\n"),
    "table": SequenceFormat(TABLE_SIGNATURE, parse_table),
}
BINARY_SUFFIXES = {".ab1": "abi", ".abi": "abi", ".2bit": "twobit", ".sff": "sff", ".dna": "snapgene"}
BINARY_FORMATS = {*BINARY_SUFFIXES.values(), "abi-trim", "sff-trim", "nib", "gck", "xdna"}


def detect_format(text: str) -> str | None:
    """None for bare sequences."""
    head = text[:HEAD]
    for name, format in SEQUENCE_FORMATS.items():
        if re.search(format.signature, head):
            return name
    return "fasta" if ">" in text else None
