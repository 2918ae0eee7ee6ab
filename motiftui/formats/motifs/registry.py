"""The tables of motif formats."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from motiftui.formats.motifs.dialects import elm, meme, meme_html, pfm, sites, tables, transfac
from motiftui.formats.motifs.entry import MotifEntry
from motiftui.formats.writing.writer import Writer


class MotifReader(NamedTuple):
    detect: Callable[[str], bool]  # whether a text is in this format
    parse: Callable[[str], Iterator[MotifEntry]]  # raises ValueError, with the cause, on a bad text


# The first to detect a text reads it.
MOTIF_READERS = [
    MotifReader(meme_html.is_html, meme_html.parse_meme_html),
    MotifReader(meme.is_xml, meme.parse_meme_xml),
    MotifReader(meme.is_meme, meme.parse_meme),
    MotifReader(transfac.is_transfac, transfac.parse_transfac),
    MotifReader(elm.is_elm, elm.parse_elm),
    MotifReader(tables.is_cisbp, tables.parse_cisbp),
    MotifReader(tables.is_uniprobe, tables.parse_uniprobe),
    MotifReader(sites.is_sites, sites.parse_sites),
    MotifReader(lambda text: True, pfm.parse_pfm),  # a bare matrix has nothing to detect
]

MOTIF_WRITERS = {
    "meme": Writer("Motifs, for the MEME Suite", meme.write_meme),
    "jaspar": Writer("Motifs, as JASPAR counts", pfm.write_jaspar),
    "homer": Writer("Motifs, for HOMER", pfm.write_homer),
    "transfac": Writer("Motifs, as TRANSFAC counts", transfac.write_transfac),
}
