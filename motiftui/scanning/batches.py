"""Scanning a stream of chunks, regrouped into sets that are big enough to be fast and small enough to hold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.model.sites import Sites, make_sites
from motiftui.runtime.context import Context
from motiftui.scanning.masks import known_runs
from motiftui.scanning.windows import Windows, check_hits, concatenate_windows

Chunks = Iterable[tuple[str, int, SequenceSet]]  # a record's name, and the offset and letters of a piece of it

Item = TypeVar("Item")

_BATCH = 1 << 22  # letters
_MAX_SITE_LETTERS = 100  # kept of each site
_RECORD_BITS = 32  # a place in a stream is its record, shifted by this, plus its position
_MAX_RECORD_LENGTH = 2**31 - 1


class StreamHits(NamedTuple):
    windows: Windows  # positions are in the stream: see _RECORD_BITS
    letters: NDArray[np.bytes_]


@dataclass(frozen=True, eq=False)
class Batch:
    """Each sequence is a piece of a record. The first repeats `carried` letters of the batch before."""

    sequences: SequenceSet
    names: Sequence[str]  # of all the records so far
    first_record: int = 0
    first_offset: int = 0  # of the first sequence, in its record
    carried: int = 0

    def count_windows(self, width: int) -> int:
        """The number of valid windows that end on a letter that the batch before did not have."""
        starts, ends = self._known_runs
        return int(np.maximum(ends - np.maximum(starts + width - 1, self.carried), 0).sum())

    @cached_property
    def _known_runs(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return known_runs(self.sequences)


def split_batches(source: SequenceSet | Chunks, overlap: int | None) -> Iterator[Batch]:
    """A record that is cut between batches repeats `overlap` letters; if that is None, none is cut."""
    if isinstance(source, SequenceSet):
        yield Batch(source, source.names)
        return
    names: list[str] = []
    parts: list[NDArray[np.uint8]] = []
    lengths: list[int] = []
    size = first_offset = carried = 0

    def make_batch() -> Batch:
        sequences = SequenceSet(alphabet, np.concatenate(parts), offsets_of(np.array(lengths)), names[-len(lengths) :])
        return Batch(sequences, names, len(names) - len(lengths), first_offset, carried)

    for name, offset, piece in source:
        alphabet = piece.alphabet
        if offset + len(piece.codes) > _MAX_RECORD_LENGTH:
            raise InputError(f"{name} is too long: the limit for one sequence is {_MAX_RECORD_LENGTH:,} letters.")
        continues = offset > 0 and names[-1:] == [name]
        if size >= _BATCH and not (continues and overlap is None):
            full = make_batch()
            yield full
            if continues:
                carried = min(overlap or 0, lengths[-1])
                lengths = [carried]
            else:
                carried = 0
                lengths = []
            parts = [full.sequences.codes[size - carried :]]
            size = carried
            first_offset = offset - carried
        if not continues:
            names.append(name)
            lengths.append(0)
        parts.append(piece.codes)
        lengths[-1] += len(piece.codes)
        size += len(piece.codes)
    if lengths:
        yield make_batch()


def known_length(source: SequenceSet | Chunks) -> float:
    return len(source.codes) if isinstance(source, SequenceSet) else np.inf


def peek(items: Iterable[Item]) -> tuple[Item, Iterator[Item]]:
    """The first item, and all of them."""
    rest = iter(items)
    for first in rest:
        return first, chain([first], rest)
    raise InputError("There are no sequences to scan.")


def search_batches(
    finders: Sequence[Callable[..., Windows]], stream: Iterable[Batch], context: Context, total_letters: float
) -> list[StreamHits]:
    """All that each `finder(sequences, context=...)` finds, at its places in the stream, and the letters there.

    Progress is the share of `total_letters` that has been read. Pass infinity where the total is not known.
    """
    # Threads share out the finders if there are enough, or else each finder's letters.
    if len(finders) >= context.threads:
        outer, inner = context, Context()
    else:
        outer, inner = Context(), context
    parts: list[list[StreamHits]] = [[] for _ in finders]
    count = read = 0
    for batch in stream:
        new = len(batch.sequences.codes) - batch.carried
        for index, found in enumerate(outer.map(partial(_search_batch, batch, inner), finders)):
            count += len(found.letters)
            check_hits(count)
            parts[index].append(found)
            done = (read + new * (index + 1) / len(finders)) / max(total_letters, 1)
            context.report.progress(done, f"scanning {batch.sequences.names[-1]}")
        read += new
    return [
        StreamHits(concatenate_windows(part.windows for part in each), np.concatenate([part.letters for part in each]))
        for each in parts
    ]


def stream_sites(windows: Windows, log10_pvalues: ArrayLike = np.nan) -> Sites:
    records, starts = np.divmod(windows.start, 1 << _RECORD_BITS)
    return make_sites(records, starts, starts + windows.end - windows.start, windows.strand, log10_pvalues)


def site_letters(windows: Windows, sequences: SequenceSet) -> NDArray[np.bytes_]:
    """The letters of each window, reverse-complemented on the minus strand."""
    lengths, reverse = windows.end - windows.start, windows.strand < 0
    positions = np.where(reverse, windows.end - 1, windows.start)
    decoding = np.frombuffer(sequences.alphabet.decoding(), np.uint8)
    by_strand = np.concatenate([decoding[:128], decoding[complement(np.arange(5, dtype=np.uint8))]])
    shift = np.where(reverse, 128, 0).astype(np.uint8)
    letters = np.zeros((len(positions), min(int(lengths.max(initial=1)), _MAX_SITE_LETTERS)), np.uint8)
    for column in range(letters.shape[1]):
        decoded = by_strand[sequences.codes.take(positions, mode="clip") + shift]
        letters[:, column] = np.where(column < lengths, decoded, 0)
        positions += windows.strand
    return letters.view(f"S{letters.shape[1]}").ravel()


def _search_batch(batch: Batch, context: Context, finder: Callable[..., Windows]) -> StreamHits:
    found = finder(batch.sequences, context=context)
    found = found.take(found.end > batch.carried)
    indices = found.sequence_indices(batch.sequences)
    shifts = ((indices + batch.first_record) << _RECORD_BITS) - batch.sequences.offsets[indices]
    shifts[indices == 0] += batch.first_offset
    return StreamHits(found.shift(shifts), site_letters(found, batch.sequences))
