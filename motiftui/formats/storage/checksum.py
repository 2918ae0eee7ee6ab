"""What tells one set of records from another."""

import hashlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from motiftui.model.sets.records import Records


def checksum(records: Records) -> str:
    """SHA-256 of all that is stored about the records."""
    lengths = np.fromiter(map(len, records.letters), "<i8", len(records))
    digest = hashlib.sha256(lengths.data)
    for block in join_in_blocks(records.letters, lengths):
        digest.update(block)
    origins = [f"{chromosome} {start} {strand}" for chromosome, start, strand in records.origins or ()]
    for part in ([records.alphabet.definition], records.names, records.descriptions, records.aligned or (), origins):
        digest.update(b"\0" + "\n".join(part).encode())
    if records.scores is not None:
        digest.update(records.score_name.encode() + records.scores.astype("<f8").tobytes())
    if records.default_control:
        digest.update(checksum(records.default_control).encode())
    return digest.hexdigest()


def join_in_blocks(letters: list[bytes], lengths: np.ndarray) -> Iterator[bytes]:
    """Whole records, joined in pieces that stay in the CPU's cache."""
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) >> 18)) + 1
    return (b"".join(letters[first:last]) for first, last in pairwise([0, *cuts.tolist(), len(letters)]))
