"""Cutting windows from a genome: by random access in 2bit, plain FASTA and bgzip, and otherwise by reading through."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple, Protocol

from motiftui.formats.sequences.faidx import find_or_build_index
from motiftui.formats.sequences.stream import Chunk, read_pieces
from motiftui.formats.text import open_bytes
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.cores import allowed_cores

_BLOCK = 1 << 22
_HELD_LETTERS = 200_000_000  # a genome that must be read through is kept in memory up to this size
_WINDOWS_A_THREAD = 1000
_TWO_BIT_SIGNATURES = (b"\x43\x27\x41\x1a", b"\x1a\x41\x27\x43")


class Window(NamedTuple):
    chromosome: str
    start: int
    end: int


class Genome(Protocol):
    path: Path
    lengths: dict[str, int]

    def cut(self, windows: Sequence[Window]) -> list[bytes]:
        """The letters of each window, which must lie within its chromosome."""


def open_genome(path: Path | str) -> Genome:
    path = Path(path).expanduser().absolute()
    if path.is_fifo():
        raise InputError(f"The genome is read more than once, so it must be a file, not the pipe {path}.")
    with open_bytes(path) as text, path.open("rb") as stored:
        head, magic = text.read(1 << 16), stored.read(16)
    if magic.startswith(_TWO_BIT_SIGNATURES):
        return _TwoBitGenome(path)
    is_bgzip = magic[:4] == b"\x1f\x8b\x08\x04" and magic[12:14] == b"BC"
    # An index counts bytes, so it would take spaces, position numbers or comments for letters.
    if (is_bgzip or magic[:1] == b">") and re.fullmatch(
        rb"(?:>[\t -~]*+\r?\n[A-Za-z0-9\r\n]*+)++(?:>[^\r\n]*+\r?)?", head
    ):
        import pysam

        pysam.set_verbosity(0)
        try:
            return _IndexedGenome(path, is_bgzip)
        except (OSError, ValueError, pysam.SamtoolsError):
            pass  # as with ragged lines: reading through either copes, or names the cause
    return _StreamedGenome(path)


def is_two_bit(path: Path) -> bool:
    if not path.is_file():  # a pipe cannot be read twice
        return False
    with path.open("rb") as stored:
        return stored.read(4) in _TWO_BIT_SIGNATURES


@dataclass(frozen=True)
class GenomeChunks:
    """As `FastaChunks`, from a genome with random access."""

    genome: Genome

    def __iter__(self) -> Iterator[Chunk]:
        windows = [
            Window(name, start, min(start + _BLOCK, length))
            for name, length in self.genome.lengths.items()
            for start in range(0, length, _BLOCK)
        ]
        ends = accumulate(end - start for _, start, end in windows)
        for _, group in groupby(zip(windows, ends, strict=True), lambda pair: pair[1] // (4 * _BLOCK)):
            cut = [window for window, _ in group]  # several at once, as each cut opens the file
            for (name, start, _), letters in zip(cut, self.genome.cut(cut), strict=True):
                yield Chunk(name, start, SequenceSet.from_letters([letters], DNA, [name]))


class _TwoBitGenome:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lengths: dict[str, int] = {}
        self.cut([])  # finds the lengths

    def cut(self, windows: Sequence[Window]) -> list[bytes]:
        from Bio.SeqIO.TwoBitIO import TwoBitIterator  # slow to import

        try:
            with self.path.open("rb") as handle:
                chromosomes = {record.id: record.seq for record in TwoBitIterator(handle)}
                self.lengths = {name: len(letters) for name, letters in chromosomes.items()}
                return [bytes(chromosomes[name][start:end]) for name, start, end in windows]
        except Exception as error:  # it raises many kinds
            raise InputError(f"Cannot read {self.path} as 2bit; it may be damaged or cut short: {error}") from error


class _IndexedGenome:
    def __init__(self, path: Path, is_bgzip: bool) -> None:
        import pysam

        self.path = path
        fai, gzi = find_or_build_index(path, is_bgzip)
        self._open = lambda: pysam.FastaFile(str(path), str(fai), str(gzi) if gzi else None)
        with self._open() as fasta:
            self.lengths = dict(zip(fasta.references, fasta.lengths, strict=True))

    def cut(self, windows: Sequence[Window]) -> list[bytes]:
        """In the file's order, so that each compressed block is inflated once; htslib does that without the GIL."""
        ordered = sorted(set(windows))
        parts = [ordered[first : first + _WINDOWS_A_THREAD] for first in range(0, len(ordered), _WINDOWS_A_THREAD)]
        threads = max(min(allowed_cores(), len(parts)), 1)
        letters: dict[Window, bytes] = {}
        with ThreadPoolExecutor(threads) as pool:
            for fetched in pool.map(self._fetch, [parts[thread::threads] for thread in range(threads)]):
                letters |= fetched
        return [letters[window] for window in windows]

    def _fetch(self, parts: list[list[Window]]) -> dict[Window, bytes]:
        try:
            with self._open() as fasta:
                letters = {window: fasta.fetch(*window).encode() for part in parts for window in part}
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {self.path}: it is damaged or cut short.") from error
        if not all(piece.isalnum() and len(piece) == end - start for (_, start, end), piece in letters.items()):
            raise InputError(
                f"{self.path} contains characters that are not letters, or its .fai index belongs to another file."
            )
        return letters


class _StreamedGenome:
    def __init__(self, path: Path) -> None:
        self.path, self.lengths = path, {}
        self._held: list[tuple[str, int, bytes]] = []
        total = 0
        for name, offset, letters in read_pieces(path, _BLOCK):
            self.lengths[name] = offset + len(letters)
            self._held.append((name, offset, letters))
            if (total := total + len(letters)) > _HELD_LETTERS:
                self._held.clear()

    def cut(self, windows: Sequence[Window]) -> list[bytes]:
        waiting: dict[str, list[int]] = {}  # for each chromosome, its windows, by falling start
        for index in sorted(range(len(windows)), key=lambda index: -windows[index].start):
            waiting.setdefault(windows[index].chromosome, []).append(index)
        parts: list[list[bytes]] = [[] for _ in windows]
        unfinished: list[int] = []
        pieces: Iterable[tuple[str, int, bytes]] = self._held or read_pieces(self.path, _BLOCK)
        for name, offset, letters in pieces:
            piece_end = offset + len(letters)
            while waiting.get(name) and windows[waiting[name][-1]].start < piece_end:
                unfinished.append(waiting[name].pop())
            for index in unfinished:
                parts[index].append(letters[max(windows[index].start - offset, 0) : windows[index].end - offset])
            unfinished = [index for index in unfinished if windows[index].end > piece_end]
        return list(map(b"".join, parts))
