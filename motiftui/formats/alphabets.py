"""MEME's alphabet definitions, which give modified bases their letters and complements."""

import os
import re
from pathlib import Path

from motiftui.formats.text import normalise_text, read_text
from motiftui.model.alphabet import Alphabet, parse_alphabet
from motiftui.model.errors import InputError

_LARGEST_FILE = 100_000
_SYMBOL = r"(\S)(?:\s+[0-9A-Fa-f]{6})?"  # and its colour; its quoted name has been taken out


def load_alphabet(text: str) -> tuple[Alphabet, dict[str, str]]:
    """From a name, letters or a definition's path. Also its aliases: the letter that each other symbol stands for."""
    path = Path(os.path.expanduser(text))
    if text.lower() in ("dna", "rna", "protein") or not (os.path.isfile(path) or re.search(r"[./]", text)):
        return parse_alphabet(text), {}
    return parse_alphabet_definition(read_text(path, _LARGEST_FILE), text)


def parse_alphabet_definition(text: str, source: str) -> tuple[Alphabet, dict[str, str]]:
    """The alphabet and its aliases. A symbol that stands for several letters is read as unknown."""
    alone, pairs, aliases, started = [], [], {}, False
    for number, line in enumerate(normalise_text(text, source).split("\n"), 1):
        line = re.sub(r'"(\\.|[^"\\])*"', " ", line).partition("#")[0].strip()
        if not started:
            started = line.upper().startswith("ALPHABET")
        elif line.upper() == "END ALPHABET":
            break
        elif core := re.fullmatch(_SYMBOL, line):
            alone.append(core[1])
        elif pair := re.fullmatch(rf"{_SYMBOL}\s*~\s*{_SYMBOL}", line):
            pairs.append(sorted(pair.groups(), key=order_as_meme))
        elif ambiguous := re.fullmatch(rf"{_SYMBOL}\s*=\s*(\S+)", line):
            if len(ambiguous[2]) == 1:
                aliases[ambiguous[1]] = ambiguous[2]
        elif line:
            raise InputError(
                f"{source}, line {number}: expected a symbol, as in A, A ~ T or N = ACGT, not {line[:40]!r}."
            )
    if not started:
        raise InputError(f"{source} is not a MEME alphabet definition: it has no ALPHABET line.")
    if alone and pairs:
        raise InputError(
            f"{source} gives {pairs[0][0]} a complement, but not {alone[0]}. Give all of them one, or none."
        )
    pairs.sort(key=lambda pair: order_as_meme(pair[0]))
    letters = "".join(sorted(alone, key=order_as_meme))
    if pairs:
        letters = "".join(first for first, _ in pairs) + "~" + "".join(second for _, second in reversed(pairs))
    if unsupported := re.search(r"[^A-Za-z0-9]", "".join([*alone, *map("".join, pairs)])):
        raise InputError(f"{source} has the core symbol {unsupported[0]!r}. Use a letter or a digit in its place.")
    return parse_alphabet(letters), {alias: letter for alias, letter in aliases.items() if alias.isalnum()}


def write_alphabet_definition(alphabet: Alphabet) -> str:
    """As it stands in a MEME motif file."""
    letters = alphabet.letters
    if alphabet.has_complement:
        symbols = [f"{letters[code]} ~ {letters[-1 - code]}" for code in range(alphabet.size // 2)]
    else:
        symbols = list(letters)
    return "\n".join(['ALPHABET "custom"', *symbols, f"{alphabet.wildcard} = {letters}", "END ALPHABET"])


def order_as_meme(symbol: str) -> tuple[bool, str]:
    """A key for sorting: upper case, lower case, then digits. The columns of MEME's matrices are in this order."""
    return symbol.isdigit(), symbol
