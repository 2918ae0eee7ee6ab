"""What is scanned, and against which background."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.inputs import Inputs, InputSet
from motiftui.formats.backgrounds import read_background
from motiftui.formats.sequences.genome import GenomeChunks, is_two_bit, open_genome
from motiftui.formats.sequences.stream import FastaChunks
from motiftui.formats.text import open_text
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.batches import Chunks, find_alphabet, split_batches

_SMALL_FILE, _HUGE_FILE = 10_000_000, 200_000_000  # bytes on disk
_LETTERS_IN_A_COMPRESSED_BYTE = 3.3
_COUNTED_AT_ONCE = 1 << 22


def open_source(target: InputSet) -> SequenceSet | Chunks:
    """A genome is streamed, and anything else is held in memory."""
    if target.path and is_two_bit(target.path):
        return GenomeChunks(open_genome(target.path))
    return FastaChunks(target.path) if target.path and _should_stream(target.path) else target.sequences


def estimate_letters(target: InputSet) -> float:
    """Of a file that is streamed, to show progress."""
    if target.path is None:
        return np.inf
    is_plain = target.path.suffix.lower() in (".fa", ".fna", ".fasta")
    return target.path.stat().st_size * (1 if is_plain else _LETTERS_IN_A_COMPRESSED_BYTE)


def choose_background(choice: str, inputs: Inputs, alphabet: Alphabet) -> NDArray[np.float64] | None:
    """The letter frequencies that the `background` option names; None for each motif's own."""
    if choice.lower() == "motif":
        return None
    if choice.lower() == "uniform":
        return np.full(alphabet.size, 1 / alphabet.size)
    named = inputs.set("set" if choice.lower() == "input" else "background")
    if named.path and choice.lower() != "input" and (frequencies := read_background(named.path, alphabet)) is not None:
        return frequencies
    source = open_source(named)
    if not (found := find_alphabet(source)).suits(alphabet):
        raise ParameterError("background", f"is {found.name}, but the sequences are {alphabet.name}")
    counts = np.ones(alphabet.size)
    for batch in split_batches(source, _COUNTED_AT_ONCE, 0):
        counts += batch.sequences.shape.letter_counts
    return counts / counts.sum()


def describe_background(choice: str) -> str:
    names = {"motif": "each motif's own background", "uniform": "a uniform background"}
    return names.get(
        choice.lower(), f"the letter frequencies of {'the input' if choice.lower() == 'input' else choice}"
    )


def _should_stream(path: Path) -> bool:
    """Many short records are several times quicker to read whole, if they fit in memory."""
    if not _SMALL_FILE < (size := path.stat().st_size) <= _HUGE_FILE:
        return size > _HUGE_FILE
    with open_text(path) as handle:
        return 0 < handle.read(100_000).count(">") < 20
