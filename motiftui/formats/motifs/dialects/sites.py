"""JASPAR's sites: FASTA, with each site in capitals and any flanks in lower case."""

import io
import re
from collections.abc import Iterator

from motiftui.formats.motifs.entry import MotifEntry, content_lines

_LONGEST_SITE = 40  # longer ones are sequences, given by mistake
_SITE = re.compile(rf"[a-z]*([ACGTN]{{1,{_LONGEST_SITE}}})[a-z]*")


def is_sites(text: str) -> bool:
    lines = content_lines(text)
    return len(lines) >= 4 and all(line[0] == ">" for line in lines[::2]) and all(map(_SITE.fullmatch, lines[1::2]))


def parse_sites(text: str) -> Iterator[MotifEntry]:
    """Headers such as `>MA0004 ARNT 1` name their motif. Under any others, all the sites are of one."""
    from Bio import motifs  # slow to import

    lines = content_lines(text)
    if len(lines) % 2:
        raise ValueError("its last site has no letters, as if cut short")
    sites: dict[tuple[str, ...], list[str]] = {}
    for header, site in zip(lines[::2], lines[1::2], strict=True):
        named = re.fullmatch(r">\s*(\S+)\s+(\S+)\s+\d+", header)
        sites.setdefault(named.groups() if named else ("", ""), []).append(site)
    for (identifier, name), letters in sites.items():
        if len({sum(map(str.isupper, site)) for site in letters}) > 1:
            raise ValueError("it holds sequences of different lengths, not the aligned sites of a motif")
        counts = motifs.read(io.StringIO("".join(f">\n{site}\n" for site in letters)), "sites").counts
        yield MotifEntry(identifier, name, "ACGT", list(map(list, zip(*(counts[x] for x in "ACGT"), strict=True))))
