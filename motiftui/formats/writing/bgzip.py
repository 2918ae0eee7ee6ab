"""Writing BGZF, the blocked gzip that tabix and samtools can index (SAM specification, section 4.1).

pysam writes it only to a path, and Biopython's writer is slower than the scan that feeds it.
"""

import struct
from collections.abc import Iterable, Iterator

from isal import isal_zlib

_BLOCK = 60_000  # bytes; compressed, a block must fit in 64 KiB
_HEADER = bytes.fromhex("1f8b08040000000000ff060042430200")
_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


def compress_blocks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    waiting = bytearray()
    for piece in pieces:
        waiting += piece
        while len(waiting) >= _BLOCK:
            yield _compress(waiting[:_BLOCK])
            del waiting[:_BLOCK]
    if waiting:
        yield _compress(waiting)
    yield _END


def _compress(block: bytearray) -> bytes:
    body = isal_zlib.compress(block, level=1, wbits=-15) + struct.pack("<II", isal_zlib.crc32(block), len(block))
    return _HEADER + struct.pack("<H", len(_HEADER) + len(body) + 1) + body
