"""The motifs of MEME, STREME and DREME: minimal format, text output and XML."""

import math
import re
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from motiftui.formats.alphabets import order_as_meme, parse_alphabet_definition, write_alphabet_definition
from motiftui.formats.motifs.entry import NUMBER, ROW_START, MotifEntry, content_lines, parse_numbers
from motiftui.formats.motifs.writers import FINE_TOTAL, label_motifs
from motiftui.formats.writing.numbers import format_scientific
from motiftui.model.motif import Motif


def is_meme(text: str) -> bool:
    return any(line.startswith(("letter-probability", "MEME version")) for line in content_lines(text))


def is_xml(text: str) -> bool:
    return text.lstrip().startswith("<")


def parse_meme(text: str) -> Iterator[MotifEntry]:
    letters, section = "", ""
    background: dict[str, float] = {}
    entry, strands, alphabet = None, None, None
    definition: list[str] = []
    for line in [*content_lines(text), "MOTIF"]:
        words = line.split()
        if section == "matrix" and entry and ROW_START.match(line):
            entry.rows.append(parse_numbers(line, line))
        elif section == "background" and (pairs := re.findall(rf"(?<!\S)([A-Za-z0-9])\s+({NUMBER})(?!\S)", line)):
            background |= {letter if letter in letters else letter.upper(): float(share) for letter, share in pairs}
        elif section == "alphabet" and line.startswith("***") and len(definition) == 1:
            continue
        elif section == "alphabet":
            if words[0] == "END" or line.startswith("***"):  # MEME's own output closes it with a rule
                alphabet, section = parse_alphabet_definition("\n".join(definition), "its alphabet")[0], ""
                letters = "".join(sorted(alphabet.letters, key=order_as_meme))
            definition.append(line)
        elif words[0] == "MOTIF":
            if entry:
                yield entry
            identifier, name = [*re.sub(r"\swidth\s*=.*", "", line).split(None, 2)[1:], "", ""][:2]
            entry, section = MotifEntry(identifier, name, letters, background=background, probabilities=True), ""
            entry.strands, entry.alphabet = strands, alphabet
        elif words[0] == "letter-probability":
            if entry is None or entry.rows:
                raise ValueError("a letter-probability matrix has no MOTIF line before it")
            attributes = dict(re.findall(r"\b(\w+)\s*=\s*(\S+)", line))
            entry.width, entry.sites, entry.evalue = attributes.get("w"), attributes.get("nsites"), attributes.get("E")
            section = "matrix"
        elif given := re.match(r"ALPHABET\s*=\s*(\S+)", line):
            letters, section = given[1], ""
        elif words[0] == "strands:":
            strands, section = 2 if "-" in line else 1, ""
        elif words[0] == "ALPHABET":
            definition, section = [line], "alphabet"
        elif line.startswith("Background letter"):
            background, section = {}, "background"
        else:
            section = "background" if section == "background" and not background else ""  # its title may wrap


def parse_meme_xml(text: str) -> Iterator[MotifEntry]:
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error
    core = [letter for letter in root.iterfind(".//alphabet/letter") if not letter.get("equals")]
    symbols = {letter.get("id", ""): letter.get("symbol", "") for letter in core}

    pairs = {tuple(sorted((each.get("symbol", ""), each.get("complement", "")), key=order_as_meme)) for each in core}
    alphabet = None
    if core and all(letter.get("complement") for letter in core):
        definition = "\n".join(["ALPHABET", *map(" ~ ".join, pairs)])
        alphabet = parse_alphabet_definition(definition, "its alphabet")[0]

    def read_frequencies(array: ElementTree.Element) -> dict[str, float]:
        """MEME has an element for each letter, and STREME and DREME an attribute."""
        pairs = [(value.get("letter_id", ""), value.text or "") for value in array] or array.items()
        return {symbols.get(key, key): float(share) for key, share in pairs if key in symbols or len(key) == 1}

    paths = ("background_frequencies/alphabet_array", "background_frequencies", "model/background")
    frequencies = [found for path in paths for found in root.iterfind(f".//{path}")]
    background = read_frequencies(frequencies[0]) if frequencies else {}
    strands = root.findtext("model/strands", "").strip()
    for motif in root.iterfind("motifs/motif"):
        rows = [
            read_frequencies(array) for array in motif.findall("probabilities/*/alphabet_array") or motif.findall("pos")
        ]
        letters = list(rows[0]) if rows else []
        yield MotifEntry(
            motif.get("name") or motif.get("seq") or motif.get("id", ""),
            motif.get("alt", ""),
            "".join(letters),
            [[row.get(letter, math.nan) for letter in letters] for row in rows],
            background,
            motif.get("width") or motif.get("length"),
            motif.get("sites") or motif.get("nsites") or motif.get("total_sites"),
            motif.get("e_value") or motif.get("test_evalue") or motif.get("evalue"),
            probabilities=True,
            alphabet=alphabet,
            strands=(2 if strands == "both" else 1) if strands else None,
        )


def write_meme(motifs: Sequence[Motif]) -> Iterator[str]:
    yield "MEME version 4\n\n"
    if not motifs:
        return
    alphabet = motifs[0].alphabet
    letters = "".join(
        sorted(alphabet.letters, key=order_as_meme)
    )  # MEME's columns are in this order, whatever the definition's
    order = [alphabet.letters.index(letter) for letter in letters]
    if alphabet.name == "custom":
        yield write_alphabet_definition(alphabet) + "\n\n"
    else:
        yield f"ALPHABET= {letters}\n\n"
    if alphabet.has_complement:
        both = alphabet.double_stranded and any(motif.uses_both_strands(alphabet) for motif in motifs)
        yield "strands: + -\n\n" if both else "strands: +\n\n"
    frequencies = " ".join(f"{alphabet.letters[code]} {motifs[0].background[code]:.6f}" for code in order)
    yield f"Background letter frequencies\n{frequencies}\n\n"
    for identifier, name, motif in label_motifs(motifs):
        known = motif.log10_evalue is not None and math.isfinite(motif.log10_evalue)
        evalue = format_scientific(motif.log10_evalue or 0) if known else "0"
        yield f"MOTIF {identifier} {name.replace(' ', '_')}\n"
        yield f"letter-probability matrix: alength= {alphabet.size} w= {motif.width} "
        yield f"nsites= {motif.site_count or FINE_TOTAL} E= {evalue}\n"
        yield "".join(" " + " ".join(f"{share:.6f}" for share in row) + "\n" for row in motif.matrix[:, order]) + "\n"
