"""Scanning a stream of chunks, regrouped into sets that are big enough to be fast and small enough to hold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.model.sites import Sites, make_sites
from motiftui.runtime.context import Context
from motiftui.scanning.windows import Windows, check_hits, concatenate_windows

Chunks = Iterable[tuple[str, int, SequenceSet]]  # a record's name, and the offset and letters of a piece of it

Found = tuple[Windows, NDArray[np.bytes_]]
Item = TypeVar("Item")

_BATCH = 1 << 22  # letters
_MOST_LETTERS = 100  # kept of each site
_RECORD_BITS = 32  # a place in a stream is its record, shifted by this, plus its position
_LONGEST_RECORD = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Batch:
    """Each sequence is a piece of a record. The first repeats `carried` letters of the batch before."""

    sequences: SequenceSet
    names: Sequence[str]  # of all the records so far
    first_record: int = 0
    first_offset: int = 0  # of the first sequence, in its record
    carried: int = 0

    def windows(self, width: int) -> int:
        """How many windows of known letters end on a letter that is new."""
        starts, ends = self._known_runs
        return int(np.maximum(ends - np.maximum(starts + width - 1, self.carried), 0).sum())

    @cached_property
    def _known_runs(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        codes, offsets, unknown = self.sequences.codes, self.sequences.offsets, self.sequences.alphabet.unknown
        if codes.max(initial=0) < unknown:
            return offsets[:-1], offsets[1:]
        known = codes != unknown
        cuts = np.union1d(np.flatnonzero(known[1:] != known[:-1]) + 1, offsets)
        return cuts[:-1][known[cuts[:-1]]], cuts[1:][known[cuts[:-1]]]


def batches(source: SequenceSet | Chunks, overlap: int | None) -> Iterator[Batch]:
    """A record that is cut between batches repeats `overlap` letters; if that is None, none is cut."""
    if isinstance(source, SequenceSet):
        yield Batch(source, source.names)
        return
    names: list[str] = []
    parts: list[NDArray[np.uint8]] = []
    lengths: list[int] = []
    size = first_offset = carried = 0

    def batch() -> Batch:
        sequences = SequenceSet(alphabet, np.concatenate(parts), offsets_of(np.array(lengths)), names[-len(lengths) :])
        return Batch(sequences, names, len(names) - len(lengths), first_offset, carried)

    for name, offset, piece in source:
        alphabet = piece.alphabet
        if offset + len(piece.codes) > _LONGEST_RECORD:
            raise InputError(f"{name} is too long: the limit for one sequence is {_LONGEST_RECORD:,} letters.")
        continues = offset > 0 and names[-1:] == [name]
        if size >= _BATCH and not (continues and overlap is None):
            yield (full := batch())
            carried = min(overlap or 0, lengths[-1]) if continues else 0
            parts, lengths, size = [full.sequences.codes[size - carried :]], [carried] * continues, carried
            first_offset = offset - carried
        if not continues:
            names.append(name)
            lengths.append(0)
        parts.append(piece.codes)
        lengths[-1] += len(piece.codes)
        size += len(piece.codes)
    if lengths:
        yield batch()


def known_length(source: SequenceSet | Chunks) -> float:
    return len(source.codes) if isinstance(source, SequenceSet) else np.inf


def peek(items: Iterable[Item]) -> tuple[Item, Iterator[Item]]:
    """The first item, and all of them."""
    rest = iter(items)
    for first in rest:
        return first, chain([first], rest)
    raise InputError("There are no sequences to scan.")


def collect(
    finders: Sequence[Callable[..., Windows]], stream: Iterable[Batch], context: Context, letters: float
) -> list[Found]:
    """All that each `finder(sequences, context=...)` finds, at its places in the stream, and the letters there.

    Progress is the share read of so many `letters`; it stays at 0 where they are infinite, that is, not known.
    """
    # Threads share out the finders if there are enough, or else each finder's letters.
    outer, inner = (context, Context()) if len(finders) >= context.threads else (Context(), context)
    parts: list[list[Found]] = [[] for _ in finders]
    count = read = 0
    for batch in stream:
        new = len(batch.sequences.codes) - batch.carried
        for index, found in enumerate(outer.map(partial(_search, batch, inner), finders)):
            check_hits(count := count + len(found[1]))
            parts[index].append(found)
            done = (read + new * (index + 1) / len(finders)) / max(letters, 1)
            context.report.progress(done, f"scanning {batch.sequences.names[-1]}")
        read += new
    return [
        (concatenate_windows(part[0] for part in each), np.concatenate([part[1] for part in each])) for each in parts
    ]


def stream_sites(windows: Windows, log10_pvalues: ArrayLike = np.nan) -> Sites:
    records, starts = np.divmod(windows.start, 1 << _RECORD_BITS)
    return make_sites(records, starts, starts + windows.end - windows.start, windows.strand, log10_pvalues)


def site_letters(windows: Windows, sequences: SequenceSet) -> NDArray[np.bytes_]:
    """As the motif reads them."""
    lengths, reverse = windows.end - windows.start, windows.strand < 0
    places = np.where(reverse, windows.end - 1, windows.start)
    decoding = np.frombuffer(sequences.alphabet.decoding(), np.uint8)
    by_strand = np.concatenate([decoding[:128], decoding[complement(np.arange(5, dtype=np.uint8))]])
    shift = np.where(reverse, 128, 0).astype(np.uint8)
    letters = np.zeros((len(places), min(int(lengths.max(initial=1)), _MOST_LETTERS)), np.uint8)
    for column in range(letters.shape[1]):
        letters[:, column] = by_strand[sequences.codes.take(places, mode="clip") + shift] * (column < lengths)
        places += windows.strand
    return letters.view(f"S{letters.shape[1]}").ravel()


def _search(batch: Batch, context: Context, finder: Callable[..., Windows]) -> Found:
    found = finder(batch.sequences, context=context)
    found = found.take(found.end > batch.carried)
    owners = found.owners(batch.sequences)
    shifts = (owners + batch.first_record << _RECORD_BITS) - batch.sequences.offsets[owners]
    shifts += batch.first_offset * (owners == 0)
    return found._replace(start=found.start + shifts, end=found.end + shifts), site_letters(found, batch.sequences)
