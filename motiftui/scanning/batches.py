"""A set or a stream of chunks, regrouped into batches that threads search one each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError
from motiftui.model.known_runs import known_runs
from motiftui.model.results.hits import Hits
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.model.sites import SITE
from motiftui.scanning.patterns.kernels import copy_letters
from motiftui.scanning.windows import Windows

Chunks = Iterable[tuple[str, int, SequenceSet]]  # a record's name, and the offset and letters of a piece of it

_GATHERED = 1 << 21  # letters of a stream that are held at once
_MAX_SITE_LETTERS = 100  # kept of each site
_MAX_RECORD_LENGTH = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Batch:
    """Each sequence is a piece of a record. A site belongs to the one batch that owns the letter where it starts."""

    sequences: SequenceSet
    names: Sequence[str]  # of all the records so far
    owned: range  # of `sequences.codes`; the letters on either side are a margin, owned by other batches
    first_record: int = 0
    first_offset: int = 0  # of the first sequence, in its record

    @classmethod
    def of(cls, sequences: SequenceSet) -> "Batch":
        return cls(sequences, sequences.names, range(len(sequences.codes)))

    def count_windows(self, widths: Iterable[int]) -> NDArray[np.int64]:
        """For each width, the valid windows that it owns."""
        starts, ends = known_runs(self.sequences)
        starts = np.maximum(starts, self.owned.start)
        counts = [(np.minimum(ends - width + 1, self.owned.stop) - starts).clip(0).sum() for width in widths]
        return np.array(counts, np.int64)

    def select_owned(self, windows: Windows) -> NDArray[np.bool_]:
        return (windows.start >= self.owned.start) & (windows.start < self.owned.stop)

    def locate(self, windows: Windows, motifs: ArrayLike, log10_pvalues: ArrayLike = np.nan) -> Hits:
        """The windows at their places in the records."""
        indices, count = windows.sequence_indices(self.sequences), len(windows.start)
        shifts = np.where(indices == 0, self.first_offset, -self.sequences.offsets[indices])
        sites = np.empty(count, SITE)
        sites["sequence"], sites["strand"] = indices + self.first_record, windows.strand
        sites["start"], sites["end"] = windows.start + shifts, windows.end + shifts
        sites["log10_pvalue"] = log10_pvalues
        motifs = np.broadcast_to(np.asarray(motifs, np.int64), count)
        letters = read_letters(windows, self.sequences)
        return Hits(self.names, sites, motifs, windows.score, np.full(count, np.nan), letters)

    def split(self, size: int, margin: int | None) -> Iterator["Batch"]:
        """Into batches that own about `size` letters each."""
        offsets, codes = self.sequences.offsets, self.sequences.codes
        start = self.owned.start
        while start < self.owned.stop:
            stop = min(start + size, self.owned.stop)
            first, last = np.searchsorted(offsets, [start, stop - 1], side="right") - 1
            if margin is None:
                stop = int(offsets[last + 1])
            begin, end = max(offsets[first], start - (margin or 0)), min(offsets[last + 1], stop + (margin or 0))
            piece = offsets[first : last + 2].clip(begin, end) - begin
            yield Batch(
                SequenceSet(self.sequences.alphabet, codes[begin:end], piece, ()),
                self.names,
                range(start - begin, stop - begin),
                self.first_record + int(first),
                int(begin - offsets[first]) + (self.first_offset if first == 0 else 0),
            )
            start = stop


def split_batches(source: SequenceSet | Chunks, size: int, margin: int | None) -> Iterator[Batch]:
    """Where a record is cut, each side has `margin` letters of the other; if that is None, none is cut."""
    for batch in [Batch.of(source)] if isinstance(source, SequenceSet) else _gather(source, margin):
        yield from batch.split(size, margin)


def _gather(source: Chunks, margin: int | None) -> Iterator[Batch]:
    names: list[str] = []
    parts: list[NDArray[np.uint8]] = []
    lengths: list[int] = []
    size = first_offset = first_owned = 0

    def make_batch(left_over: int) -> Batch:
        sequences = SequenceSet(alphabet, np.concatenate(parts), offsets_of(np.array(lengths)), ())
        return Batch(sequences, names, range(first_owned, size - left_over), len(names) - len(lengths), first_offset)

    for name, offset, piece in source:
        alphabet = piece.alphabet
        if offset + len(piece.codes) > _MAX_RECORD_LENGTH:
            raise InputError(f"{name} is too long: the limit for one sequence is {_MAX_RECORD_LENGTH:,} letters.")
        continues = offset > 0 and names[-1:] == [name]
        if size >= _GATHERED and not (continues and margin is None):
            reach = (margin or 0) if continues else 0
            left_over, carried = min(reach, lengths[-1]), min(2 * reach, lengths[-1])
            full = make_batch(left_over)
            yield full
            parts, lengths = [full.sequences.codes[size - carried :]], [carried] if continues else []
            size, first_offset, first_owned = carried, offset - carried, carried - left_over
        if not continues:
            names.append(name)
            lengths.append(0)
        parts.append(piece.codes)
        lengths[-1] += len(piece.codes)
        size += len(piece.codes)
    if lengths:
        yield make_batch(0)


def find_alphabet(source: SequenceSet | Chunks) -> Alphabet:
    """Chunks are read from their start, so they must not be an iterator."""
    if isinstance(source, SequenceSet):
        return source.alphabet
    for _, _, piece in source:
        return piece.alphabet
    raise InputError("There are no sequences to scan.")


def read_letters(windows: Windows, sequences: SequenceSet) -> NDArray[np.bytes_]:
    """Of each window, reverse-complemented on the minus strand."""
    longest = min(int((windows.end - windows.start).max(initial=1)), _MAX_SITE_LETTERS)
    letters = np.zeros((len(windows.start), longest), np.uint8)
    alphabet = np.array(list((sequences.alphabet.letters + sequences.alphabet.wildcard).encode()), np.uint8)
    copy_letters(sequences.codes, windows.start, windows.end, windows.strand, alphabet, letters)
    return letters.view(f"S{longest}").ravel()
