"""Sequences as the engine sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import DNA, Alphabet
from motiftui.model.sets.shape import Shape

_FEW = 4  # under one sequence in so many, a subset is quicker to copy piece by piece than by a mask
_COUNTING_BLOCK = 1 << 20  # bincount widens its input eightfold, so it gets blocks

# What the sequences were cut around, where that is known: it tells where in them to expect a site.
SetKind = Literal["sequences", "peaks", "promoters", "utrs"]


@dataclass(frozen=True, eq=False)
class SequenceSet:
    """Sequence i is `codes[offsets[i]:offsets[i + 1]]`.

    Both arrays are writable and contiguous, so that numba compiles each kernel once; nothing may change them.
    """

    alphabet: Alphabet
    codes: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    names: Sequence[str]
    aligned: Sequence[str] | None = None  # the rows with their "-" gaps, where the input had any
    # Related sequences share a number, and count once in a test. None where they have not been looked for.
    groups: NDArray[np.int32] | None = None
    scores: NDArray[np.float64] | None = None  # a measurement of each sequence
    kind: SetKind = "sequences"
    # Negatives that came with the set, such as matched windows of its genome, for where no control is given.
    default_control: "SequenceSet | None" = None
    shared_masked: bool = False  # whether the long stretches that several sequences share have been masked

    @classmethod
    def from_letters(
        cls,
        letters: Sequence[bytes],
        alphabet: Alphabet,
        names: Sequence[str],
        aligned: Sequence[str] | None = None,
    ) -> "SequenceSet":
        codes = np.frombuffer(bytearray().join(letters).translate(alphabet.encoding()), np.uint8)
        return cls(alphabet, codes, offsets_of(np.fromiter(map(len, letters), np.int64)), names, aligned)

    @classmethod
    def from_strings(
        cls, strings: Iterable[str], alphabet: Alphabet = DNA, names: Sequence[str] | None = None
    ) -> "SequenceSet":
        rows = list(strings)
        return cls.from_letters(
            [row.replace("-", "").encode("ascii", "replace") for row in rows],
            alphabet,
            names or [f"seq_{number}" for number in range(1, len(rows) + 1)],
            rows if any("-" in row for row in rows) else None,
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> NDArray[np.uint8]:
        return self.codes[self.offsets[index] : self.offsets[index + 1]]

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    @cached_property
    def shape(self) -> Shape:
        counts = np.zeros(self.alphabet.size + 1, np.int64)
        for start in range(0, len(self.codes), _COUNTING_BLOCK):
            block = self.codes[start : start + _COUNTING_BLOCK]
            if self.alphabet.nucleic:  # with so few letters, comparing is several times faster
                counts[:4] += [np.count_nonzero(block == code) for code in range(4)]
            else:
                counts += np.bincount(block, minlength=len(counts))
        shortest, longest = int(self.lengths.min()), int(self.lengths.max())
        return Shape(self.alphabet, len(self), len(self.codes), shortest, longest, tuple(counts[:-1].tolist()))

    def find_owners(self, places: NDArray[np.integer]) -> NDArray[np.int64]:
        """The index of the sequence in which each of these indices of `codes` lies."""
        return np.searchsorted(self.offsets, places, side="right") - 1

    def list_blocks(self, letters: int) -> list[tuple[int, int]]:
        """The first and past-the-last index of each run of whole sequences that has about so many letters."""
        cuts = np.searchsorted(self.offsets, np.arange(0, len(self.codes), letters)).tolist()
        return list(pairwise(sorted({0, *cuts, len(self)})))

    def text(self, index: int, start: int = 0, end: int | None = None) -> str:
        return self[index][start:end].tobytes().translate(self.alphabet.decoding()).decode()

    def frequencies(self, both_strands: bool = False) -> NDArray[np.float64]:
        """Letter frequencies, with one pseudocount each so that none is zero."""
        counts = np.array(self.shape.letter_counts) + 1.0
        if both_strands:
            counts = counts + counts[::-1]
        return counts / counts.sum()

    def with_codes(self, codes: NDArray[np.uint8]) -> "SequenceSet":
        """The same records with other letters, as after masking or shuffling."""
        return replace(self, codes=codes, aligned=None)

    def mask(self, letters: NDArray[np.bool_] | NDArray[np.int64]) -> "SequenceSet":
        """A copy in which these letters of `codes`, given by flags or by indices, are unknown."""
        codes = self.codes.copy()
        codes[letters] = self.alphabet.unknown
        return self.with_codes(codes)

    def other_strand(self) -> "SequenceSet":
        """The reverse complement of `codes` as a whole, so the last sequence comes first. It has no names."""
        offsets = len(self.codes) - self.offsets[::-1]
        return SequenceSet(self.alphabet, complement(self.codes[::-1], self.alphabet.size), offsets, ())

    def subset(self, indices: Sequence[int] | NDArray[np.integer]) -> "SequenceSet":
        chosen = np.asarray(indices, np.int64)
        if _FEW * len(chosen) > len(self) and np.all(np.diff(chosen) > 0):
            codes = self.codes[np.repeat(np.bincount(chosen, minlength=len(self)) > 0, self.lengths)]
        else:
            view = self.codes.data
            bounds = zip(self.offsets[chosen].tolist(), self.offsets[chosen + 1].tolist(), strict=True)
            codes = np.frombuffer(bytearray().join([view[start:end] for start, end in bounds]), np.uint8)
        names = [self.names[index] for index in chosen.tolist()]
        aligned = self.aligned and [self.aligned[index] for index in chosen.tolist()]
        return replace(
            self,
            codes=codes,
            offsets=offsets_of(self.lengths[chosen]),
            names=names,
            aligned=aligned,
            groups=None if self.groups is None else self.groups[chosen],
            scores=None if self.scores is None else self.scores[chosen],
        )


def join_sets(sets: Sequence[SequenceSet]) -> SequenceSet:
    """The letters and names of several sets, end to end."""
    codes, lengths = np.concatenate([each.codes for each in sets]), np.concatenate([each.lengths for each in sets])
    return SequenceSet(sets[0].alphabet, codes, offsets_of(lengths), [name for each in sets for name in each.names])


def offsets_of(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """The numbers from each start, for each length, end to end."""
    offsets = offsets_of(lengths.astype(np.int64))
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def complement(codes: NDArray[np.uint8], size: int = DNA.size) -> NDArray[np.uint8]:
    """In an alphabet of `size` letters; unknown stays unknown."""
    return np.array([*reversed(range(size)), size], np.uint8)[codes]
