"""Letter classes, as the pattern methods take them."""

import re

from motiftui.model.alphabet import PROTEIN, Alphabet
from motiftui.model.errors import ParameterError

MOST_CLASSES = 36

_STANDARD_PROTEIN = "AG AGS ST DE DN EQ NQ KR HKR ILMV FILMV FWY FHWY"
_STANDARD_NUCLEIC = "AG CT AT CG AC GT"


def parse_classes(text: str | None, alphabet: Alphabet, both_strands: bool) -> list[frozenset[int]]:
    """Sets of codes, from text such as `ILMV,FWY`. On both strands each class comes with its complement."""
    words = (text or "").upper()
    if words == "STANDARD":
        words = _standard_classes(alphabet)
    elif words == "NONE":
        words = ""
    found = set()
    for word in re.findall(r"[^\s,;\[\]]+", words):
        codes = frozenset(word.encode("ascii", "replace").translate(alphabet.encoding()))
        if alphabet.unknown in codes or not 1 < len(codes) < alphabet.size:
            raise ParameterError(
                "classes", f"{word[:30]!r} must be two or more, but not all, of the letters {alphabet.letters}"
            )
        found.add(codes)
        if both_strands:
            found.add(complement_class(codes))
    if len(found) > MOST_CLASSES:
        raise ParameterError("classes", f"the limit is {MOST_CLASSES} classes")
    return sorted(found, key=lambda codes: (len(codes), sorted(codes)))


def _standard_classes(alphabet: Alphabet) -> str:
    if alphabet.nucleic:
        return _STANDARD_NUCLEIC
    return _STANDARD_PROTEIN if alphabet == PROTEIN else ""


def complement_class(codes: frozenset[int]) -> frozenset[int]:
    return frozenset(3 - code for code in codes)


def format_class(codes: frozenset[int], alphabet: Alphabet) -> str:
    letters = "".join(alphabet.letters[code] for code in sorted(codes))
    return letters if len(codes) == 1 else f"[{letters}]"
