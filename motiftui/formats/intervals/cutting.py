"""Cutting stretches of a genome as they read on their own strand."""

from collections.abc import Sequence

from motiftui.formats.sequences.genome import Genome, Window
from motiftui.formats.sequences.records import LARGEST_FILE
from motiftui.model.alphabet import RNA, Alphabet
from motiftui.model.errors import InputError

_TRANSCRIPTION = bytes.maketrans(b"Tt", b"Uu")


def cut_windows(genome: Genome, windows: Sequence[Window]) -> list[bytes]:
    if sum(end - start for _, start, end in windows) > LARGEST_FILE:
        raise InputError(f"The regions cover too much: the limit is {LARGEST_FILE:,} letters. Ask for shorter ones.")
    return genome.cut(windows)


def orient(letters: Sequence[bytes], strands: Sequence[int], alphabet: Alphabet) -> list[bytes]:
    """Reverse-complemented where the strand is -1, and with U for T in RNA."""
    complements = alphabet.complementing() if -1 in strands else None
    turned = [
        each if strand > 0 else each.translate(complements)[::-1] for each, strand in zip(letters, strands, strict=True)
    ]
    return [each.translate(_TRANSCRIPTION) for each in turned] if alphabet == RNA else turned
