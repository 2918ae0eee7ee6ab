"""Protein patterns in a table, as ELM lists its classes: a name and a regular expression in each row.

An expression with alternatives becomes one motif for each, all under the row's id.
"""

import csv
import re
from collections.abc import Iterator
from itertools import product

from motiftui.formats.motifs.entry import MotifEntry, content_lines
from motiftui.formats.motifs.patterns import Pattern, parse_pattern
from motiftui.model.alphabet import PROTEIN

MOST_ALTERNATIVES = 500
_LONGEST_REPEAT = 5000  # stands for the "any number" of + and *

_NAME_COLUMNS = ("elmidentifier", "name", "class")
_HEADER = re.compile(r'(^|[\t,;])[ "]*regex[ "]*([\t,;]|$)', re.IGNORECASE)
_TOKEN = re.compile(r"\[\^?[A-Z]+\]|[A-Z.^$|)]|\((?:\?:)?")
_REPEAT = re.compile(r"\{(\d{0,4})(,?)(\d{0,4})\}|[?*+]")
_SHORT_REPEATS = {"?": (0, 1), "*": (0, _LONGEST_REPEAT), "+": (1, _LONGEST_REPEAT)}


def is_elm(text: str) -> bool:
    return any(map(_HEADER.search, content_lines(text[:5000])))


def parse_elm(text: str) -> Iterator[MotifEntry]:
    lines = content_lines(text)
    first, header = next((index, found) for index, line in enumerate(lines) if (found := _HEADER.search(line)))
    try:
        titles, *rows = csv.reader(lines[first:], delimiter=header[1] or header[2] or "\t")
    except csv.Error as error:
        raise ValueError(str(error)) from error
    for row in filter(any, rows):
        cells = {title.strip().lower(): cell.strip() for title, cell in zip(titles, row, strict=False)}
        name = next((cells[title] for title in _NAME_COLUMNS if cells.get(title)), "")
        identifier = cells.get("accession") or cells.get("id") or name or row[0].strip()
        try:
            if any(cell.strip() for cell in row[len(titles) :]):
                raise ValueError("its row has more cells than the header")
            for alternative in expand_alternatives(cells.get("regex", "").upper()):
                rows_of_matrix = _core_matrix(parse_pattern(alternative, PROTEIN))
                yield MotifEntry(identifier, name, PROTEIN.letters, rows_of_matrix, pattern=alternative)
        except ValueError as error:
            raise ValueError(f"in the pattern of {identifier}: {error}") from error


def expand_alternatives(expression: str) -> list[str]:
    """Patterns without groups, which together match what the expression does."""
    groups: list[list[list[str]]] = [[[""]]]  # each open group's branches, each a list of expansions
    position = 0
    while position < len(expression):
        token = _TOKEN.match(expression, position)
        if not token or (token[0] == ")" and len(groups) == 1):
            raise ValueError(f"cannot read it from {expression[position : position + 12]!r} on")
        position = token.end()
        if token[0][0] == "(":
            groups.append([[""]])
        elif token[0] == "|":
            groups[-1].append([""])
        else:
            # Selenocysteine and pyrrolysine are not in the alphabet.
            choices = _close(groups.pop()) if token[0] == ")" else [re.sub("[UO]", "", token[0])]
            if repeat := _REPEAT.match(expression, position):
                choices, position = _repeat(choices, repeat, is_group=token[0] == ")"), repeat.end()
            groups[-1][-1] = _join(groups[-1][-1], choices)
    if len(groups) > 1:
        raise ValueError("a bracket is not closed")
    expansions = (re.sub(r"([$^])\1+", r"\1", each) for each in _close(groups[0]))
    # An end of the protein cannot lie between two letters.
    return [each for each in expansions if not re.search(r"[^\[]\^|\$.", each)]


def _close(branches: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(expansion for branch in branches for expansion in branch))


def _join(starts: list[str], ends: list[str]) -> list[str]:
    if len(starts) * len(ends) > MOST_ALTERNATIVES:
        raise ValueError(f"it has more than {MOST_ALTERNATIVES} alternatives")
    return list(dict.fromkeys(map("".join, product(starts, ends))))


def _repeat(choices: list[str], repeat: re.Match[str], is_group: bool) -> list[str]:
    if repeat[0] in _SHORT_REPEATS:
        least, most = _SHORT_REPEATS[repeat[0]]
    else:
        least = int(repeat[1] or 0)
        most = int(repeat[3] or _LONGEST_REPEAT) if repeat[2] else least
    if not is_group:
        return [f"{choices[0]}{{{least},{most}}}"]
    if most > 20:
        raise ValueError("a group is repeated more than 20 times")
    repeated, copies = [], [""]
    for count in range(most + 1):
        repeated += copies if count >= least else []
        copies = _join(copies, choices) if count < most else []
    return repeated


def _core_matrix(pattern: Pattern) -> list[list[float]]:
    """A matrix has one length: this is the most specific stretch in which no element's length varies by more than 1."""
    stretches: list[list[frozenset[int]]] = [[]]
    for element in pattern.elements:
        stretches[-1] += [element.codes] * element.least
        if element.most > element.least + 1:
            stretches.append([])
    core = max(stretches, key=lambda stretch: sum(1 / len(codes) for codes in stretch))
    return [[(code in codes) / len(codes) for code in range(PROTEIN.size)] for codes in core]
