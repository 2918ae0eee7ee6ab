"""Letter frequencies from a MEME background file, as fasta-get-markov writes it."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.motifs.entry import NUMBER
from motiftui.formats.text import normalise_text, read_head
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError

_ENTRY = re.compile(rf'[\s"]*([A-Za-z])[\s",;]+({NUMBER})[\s",;]*')
_SUM_TOLERANCE = 0.05  # frequencies may be rounded to two decimals


def read_background(path: Path, alphabet: Alphabet) -> NDArray[np.float64] | None:
    """Of single letters, which is all that FIMO uses too. None if this is some other kind of file."""
    text = read_head(path)  # single letters come first
    if "\0" in text or re.search(r"(?m)^\s*[>@]", text):
        return None
    lines = (line.partition("#")[0] for line in normalise_text(text, str(path)).split("\n"))
    entries = [found.groups() for line in lines if (found := _ENTRY.fullmatch(line))]
    if not entries:
        return None
    encoding, frequencies = alphabet.encoding(), np.zeros(alphabet.size)
    if sorted(encoding[ord(letter)] for letter, _ in entries) != list(range(alphabet.size)):
        given = "".join(letter.upper() for letter, _ in entries)
        raise InputError(f"The background {path} has the letters {given}, but the sequences have {alphabet.letters}.")
    for letter, share in entries:
        frequencies[encoding[ord(letter)]] = float(share)
    if frequencies.min() <= 0 or abs(frequencies.sum() - 1) > _SUM_TOLERANCE:
        raise InputError(f"The frequencies in the background {path} must be above 0 and sum to 1.")
    return frequencies
