"""The .fai and .gzi indexes of a FASTA file, which is plain or compressed by bgzip."""

import gzip
import hashlib
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motiftui.runtime.cache import cache_folder, mark_used

_CHECKED_HEADERS = 50
_LONGEST_HEADER = 10_000
_TRAILING_SPACE = 100  # bytes of blank lines that may follow the last letter


class Index(NamedTuple):
    fai: Path
    gzi: Path | None  # for bgzip: where each block starts, in the file and in its text


def find_or_build_index(path: Path, is_bgzip: bool) -> Index:
    """The index beside the file if that is its own, or else one in our cache: the file's folder is left alone."""
    import pysam

    beside = Index(Path(f"{path}.fai"), Path(f"{path}.gzi") if is_bgzip else None)
    if _describes(beside, path):
        return beside
    status = path.stat()
    key = hashlib.sha256(repr((path.resolve(), status.st_size, status.st_mtime_ns)).encode()).hexdigest()[:24]
    cached = Index(cache_folder("genomes", f"{key}.fai"), cache_folder("genomes", f"{key}.gzi") if is_bgzip else None)
    for part in filter(None, cached):
        mark_used(part)
    if not _describes(cached, path):
        cached.fai.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.fai.parent) as scratch:  # no one may see half an index
            pysam.faidx(str(path), "--fai-idx", f"{scratch}/fai", "--gzi-idx", f"{scratch}/gzi")
            if cached.gzi:
                Path(scratch, "gzi").replace(cached.gzi)
            Path(scratch, "fai").replace(cached.fai)
    return cached


def _describes(index: Index, path: Path) -> bool:
    """Whether the file ends where the index says, and has its headers there. Dates change when files are copied."""
    try:
        entries = [line.split("\t") for line in index.fai.read_text().splitlines()]
        length, offset, line_letters, line_bytes = map(int, entries[-1][1:5])
        lines, rest = divmod(length - 1, line_letters)
        ending = _read_at(path, index, offset + lines * line_bytes + rest, _TRAILING_SPACE)
        if len(ending.rstrip()) != 1 or len(ending) == _TRAILING_SPACE:
            return False
        for name, _, first_letter, *_ in entries[:: len(entries) // _CHECKED_HEADERS + 1]:
            start = max(int(first_letter) - _LONGEST_HEADER, 0)
            before = _read_at(path, index, start, int(first_letter) - start)
            header = before[:-1].rpartition(b"\n")[2]
            if not before.endswith(b"\n") or header.split()[:1] != [f">{name}".encode()]:
                return False
    except (OSError, ValueError, IndexError, ZeroDivisionError, EOFError, zlib.error):
        return False
    return True


def _read_at(path: Path, index: Index, offset: int, size: int) -> bytes:
    with path.open("rb") as handle:
        if not index.gzi:
            handle.seek(offset)
            return handle.read(size)
        blocks = np.vstack([[0, 0], np.fromfile(index.gzi, "<i8", offset=8).reshape(-1, 2)])
        in_file, in_text = blocks[np.searchsorted(blocks[:, 1], offset, "right") - 1].tolist()
        handle.seek(in_file)
        with gzip.open(handle) as text:
            text.seek(offset - in_text)
            return text.read(size)
