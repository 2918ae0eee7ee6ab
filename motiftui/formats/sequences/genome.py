"""Cutting windows from a genome in FASTA, which is never held whole."""

import hashlib
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from motiftui.formats.sequences.stream import read_pieces
from motiftui.model.errors import InputError
from motiftui.runtime.cache import cache_folder

_BLOCK = 1 << 22


class Window(NamedTuple):
    chromosome: str
    start: int
    end: int


class Genome(Protocol):
    lengths: dict[str, int]

    def cut(self, windows: Sequence[Window]) -> list[bytes]:
        """The letters of each window, which must lie within its chromosome."""


def open_genome(path: Path | str) -> Genome:
    """Through an index where the file allows one. A compressed or raggedly wrapped file is read through instead."""
    import pyfaidx  # slow to import

    path = Path(path).expanduser()
    if path.is_fifo():
        raise InputError(f"The genome is read more than once, so it must be a file, not the pipe {path}.")
    try:
        with path.open("rb") as handle:
            # An index counts bytes, so it would take spaces, digits or comments for letters.
            if re.fullmatch(rb"(?:>[^\r\n]*+\r?\n[A-Za-z\r\n]*+)++(?:>[^\r\n]*+)?", handle.read(1 << 16)):
                return _IndexedGenome(path)
    except (OSError, ValueError, pyfaidx.FastaIndexingError, pyfaidx.UnsupportedCompressionFormat):
        pass  # reading through either copes, or names the cause
    return _StreamedGenome(path)


class _IndexedGenome:
    def __init__(self, path: Path) -> None:
        import pyfaidx

        self._path = path
        index = _find_or_build_index(path)
        self._open = lambda: pyfaidx.Faidx(str(path), str(index), as_raw=True, rebuild=False, build_index=False)
        with self._open() as fasta:
            self.lengths = {name: entry.rlen for name, entry in fasta.index.items()}

    def cut(self, windows: Sequence[Window]) -> list[bytes]:
        with self._open() as fasta:
            pieces = [fasta.fetch(name, start + 1, end).encode() for name, start, end in windows]
        if all(
            piece.isalpha() and len(piece) == end - start
            for piece, (_, start, end) in zip(pieces, windows, strict=True)
        ):
            return pieces
        raise InputError(f"{self._path} holds other things than letters, or its .fai index is not its own.")


def _find_or_build_index(path: Path) -> Path:
    """The index beside the genome if it is up to date, or else one in our cache: the genome's folder is left alone."""
    import pyfaidx

    status, beside = path.stat(), Path(f"{path}.fai")
    if beside.exists() and beside.stat().st_mtime >= status.st_mtime:
        return beside
    key = hashlib.sha256(repr((path.resolve(), status.st_size, status.st_mtime_ns)).encode()).hexdigest()[:24]
    index = cache_folder("genomes", f"{key}.fai")
    if not index.exists():
        index.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=index.parent) as scratch:  # no one may see half an index
            pyfaidx.Faidx(str(path), f"{scratch}/index").close()
            Path(scratch, "index").replace(index)
    return index


class _StreamedGenome:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.lengths = {name: offset + len(letters) for name, offset, letters in read_pieces(self._path, _BLOCK)}

    def cut(self, windows: Sequence[Window]) -> list[bytes]:
        waiting: dict[str, list[int]] = {}  # for each chromosome, its windows, by falling start
        for index in sorted(range(len(windows)), key=lambda index: -windows[index].start):
            waiting.setdefault(windows[index].chromosome, []).append(index)
        parts: list[list[bytes]] = [[] for _ in windows]
        unfinished: list[int] = []
        for name, offset, letters in read_pieces(self._path, _BLOCK):
            piece_end = offset + len(letters)
            while waiting.get(name) and windows[waiting[name][-1]].start < piece_end:
                unfinished.append(waiting[name].pop())
            for index in unfinished:
                parts[index].append(letters[max(windows[index].start - offset, 0) : windows[index].end - offset])
            unfinished = [index for index in unfinished if windows[index].end > piece_end]
        return list(map(b"".join, parts))
