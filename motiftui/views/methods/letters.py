"""Pieces of the result views that show sites as letters."""

from rich.text import Text

from motiftui.formats.motifs.patterns import Element, parse_pattern
from motiftui.formats.writing.documents import strand_sign
from motiftui.model.motif import Motif
from motiftui.model.results.report import site_texts
from motiftui.model.sequences import SequenceSet

COLUMNS = 76
NAME_WIDTH = 16
MOST_ROWS = 200


def fit_name(name: str, width: int = NAME_WIDTH) -> str:
    """A record's name in ASCII, cut or padded to the width."""
    plain = "".join(letter if " " <= letter <= "~" else "?" for letter in name)
    return plain.ljust(width) if len(plain) <= width else plain[: width - 1] + "~"


def split_match(elements: tuple[Element, ...], codes: bytes) -> list[int] | None:
    """The number of letters that each element takes, in a match of exactly these letters."""
    reached: dict[int, list[int]] = {0: []}
    for element in elements:
        reached = {
            end: [*lengths, end - start]
            for start, lengths in reached.items()
            for end in range(start + element.least, min(start + element.most, len(codes)) + 1)
            if element.codes.issuperset(codes[start:end])
        }
    return reached.get(len(codes))


def render_matches(motif: Motif, sequences: SequenceSet) -> list[Text]:
    """The sites, lined up on the pattern: its named letters in bold capitals, and gaps padded with dashes."""
    alphabet = sequences.alphabet
    elements = parse_pattern(motif.consensus, alphabet).elements
    lines = [Text(motif.consensus, "bold"), Text(), Text(f"{'Sequence':{NAME_WIDTH}} {'Start':>8}    Match", "dim")]
    sites = motif.sites[:MOST_ROWS]
    for (sequence, start, _, strand, _), letters in zip(sites.tolist(), site_texts(sequences, sites), strict=True):
        line = Text(f"{fit_name(sequences.names[sequence])} {start + 1:>8} {strand_sign(strand)}  ")
        lengths = split_match(elements, letters.encode().translate(alphabet.encoding())) or []
        for element, length in zip(elements, lengths, strict=False):
            piece, letters = letters[:length], letters[length:]
            if len(element.codes) == alphabet.size:
                line.append(piece.lower().ljust(element.most, "-"), "dim")
            else:
                line.append(piece, "bold")
        lines.append(line)
    if len(motif.sites) > MOST_ROWS:
        lines.append(Text(f"and {len(motif.sites) - MOST_ROWS:,} more", "dim"))
    return lines
