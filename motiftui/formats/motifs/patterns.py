"""Reading patterns: IUPAC (TGASTCA, TGTGA-N6-TCACA), dotted (AT..G[CT]) and PROSITE (C-x(2,4)-{P}-H)."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from motiftui.model.alphabet import IUPAC, PROTEIN, Alphabet
from motiftui.model.errors import InputError

LONGEST_PATTERN = 10_000
UNBOUNDED = 2**31 - 1

_AMBIGUOUS_RESIDUES = {"B": "DN", "Z": "EQ", "J": "IL"}
_ELEMENT = r"""
    (?: \[ (?P<any_of>[LETTERS]+) \] | (?: \{ | \[\^ ) (?P<none_of>[LETTERS]+) [\]}]
        | (?P<letter>[LETTERS.?]) | \* )
    (?: [({] (?P<least>[0-9]{1,9}) (?: [,-] (?P<most>[0-9]{1,9}) )? [)}] | (?P<times>(?:COUNT){1,9}) )? -*"""


class Element(NamedTuple):
    """From `least` to `most` letters, each one of `codes`."""

    codes: frozenset[int]
    least: int = 1
    most: int = 1


@dataclass(frozen=True)
class Pattern:
    elements: tuple[Element, ...]
    at_start: bool = False  # PROSITE's <
    at_end: bool = False  # PROSITE's >

    @property
    def shortest(self) -> int:
        return sum(element.least for element in self.elements)

    @property
    def longest(self) -> int:
        return sum(element.most for element in self.elements)

    @property
    def rigid(self) -> bool:
        """Of one length, and free to match anywhere."""
        return self.shortest == self.longest and not (self.at_start or self.at_end)

    def reverse_complement(self, alphabet: Alphabet) -> "Pattern":
        last = alphabet.size - 1
        elements = [each._replace(codes=frozenset(last - code for code in each.codes)) for each in self.elements[::-1]]
        return Pattern(tuple(elements), self.at_end, self.at_start)


def parse_pattern(text: str, alphabet: Alphabet) -> Pattern:
    """Spaces do not matter, nor does case unless the alphabet says so. `*` is a gap of any length."""
    body = re.sub("[\u2010-\u2015\u2212]", "-", "".join(text.split()))  # dashes, as pasted from a paper
    body = alphabet.normalise_case(body)
    if "-" in body:
        body = body.removesuffix(".")  # PROSITE's full stop, not a wildcard
    at_start, at_end = body.startswith(("<", "^")), body.endswith((">", "$"))
    if at_start:
        body = body[1:]
    if at_end:
        body = body[:-1]
    body = body.strip("-").replace(".*", "*")
    # Where digits are letters, as for modified bases, a count needs its brackets.
    letters, count = ("A-Za-z", "[0-9]") if alphabet.letters.isalpha() else ("A-Za-z0-9", "(?!)")
    element = re.compile(_ELEMENT.replace("LETTERS", letters).replace("COUNT", count), re.VERBOSE)
    elements: list[Element] = []
    position = 0
    while position < len(body) and len(elements) <= LONGEST_PATTERN:
        match = element.match(body, position)
        if not match:
            raise InputError(f"Cannot read the pattern from {body[position : position + 12]!r} on.")
        elements.append(_parse_element(match, alphabet))
        position = match.end()
    pattern = Pattern(tuple(elements), at_start, at_end)
    if max(pattern.shortest, len(elements)) > LONGEST_PATTERN:
        raise InputError(f"The pattern is too long: the limit is {LONGEST_PATTERN:,} letters.")
    if pattern.shortest == 0:
        raise InputError("The pattern must hold at least one letter.")
    return pattern


def _parse_element(match: re.Match[str], alphabet: Alphabet) -> Element:
    everything = frozenset(range(alphabet.size))
    letters = match["any_of"] or match["none_of"] or match["letter"]
    if not letters:
        return Element(everything, 0, UNBOUNDED)
    codes = frozenset(alphabet.letters.index(each) for letter in letters for each in _expand_letter(letter, alphabet))
    least = int(match["least"] or match["times"] or 1)
    element = Element(everything - codes if match["none_of"] else codes, least, int(match["most"] or least))
    if element.most < least or not element.codes:
        raise InputError(f"Nothing can match {match[0].rstrip('-')!r} in the pattern.")
    return element


def _expand_letter(letter: str, alphabet: Alphabet) -> str:
    if letter in alphabet.letters:
        return letter
    if letter in f".?Xx{alphabet.wildcard}":
        return alphabet.letters
    if alphabet.nucleic and (group := IUPAC.get(letter.replace("U", "T"))):
        return group.replace("T", alphabet.letters[3])
    if alphabet == PROTEIN and letter in _AMBIGUOUS_RESIDUES:
        return _AMBIGUOUS_RESIDUES[letter]
    raise InputError(f"The pattern holds {letter!r}, which is not a letter of these {alphabet.name} sequences.")
