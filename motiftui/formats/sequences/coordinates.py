"""Genome coordinates in FASTA headers, as bedtools, samtools and the UCSC browser write them."""

import re

from motiftui.model.sets.records import Origin, Records

# chr1:100-200, chr1:100-200(-) and peak::chr1:100-200(-) from bedtools; chr1:101-200/rc from samtools.
_IN_NAME = re.compile(r"(?:.*::)?(?P<chromosome>[^:]+):(?P<start>\d{1,12})-(?P<end>\d{1,12})(?P<rest>\D.*)?")
_IN_DESCRIPTION = re.compile(r"range=(?P<chromosome>[^:\s]+):(?P<start>\d{1,12})-(?P<end>\d{1,12})(?P<rest>)")
_MINUS_SUFFIXES = ("(-)", "/rc", ":-", "_-")


def parse_origins(records: Records) -> list[Origin] | None:
    """Only if every header has a place. Its sequence's length tells whether it counts from 0 or from 1."""
    origins = []
    for name, description, letters in zip(records.names, records.descriptions, records.letters, strict=True):
        place = _IN_NAME.fullmatch(name) or _IN_DESCRIPTION.search(description)
        if not place:
            return None
        start = int(place["end"]) - len(letters)
        if start < 0 or int(place["start"]) not in (start, start + 1):
            return None
        is_minus = (place["rest"] or "").startswith(_MINUS_SUFFIXES) or "strand=-" in description
        origins.append(Origin(place["chromosome"], start, -1 if is_minus else 1))
    return origins
