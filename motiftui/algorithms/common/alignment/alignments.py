"""Alignments of at most one site in each sequence, and the chains that improve them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.alignment.chain_kernels import (
    ABSENT,
    ODDS,
    Buffers,
    Floats,
    Integers,
    Layout,
    context_bits,
    count_columns,
    run_chain,
    score_columns,
)
from motiftui.kernels.simd.permute import BARRED, BLOCK, row_length
from motiftui.model.matrices import log_odds
from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.model.sites import Sites, make_sites
from motiftui.stats.background import context_log_ratios
from motiftui.stats.evalue import EValueCalculator, log_product_pvalue

_CELLS_A_CALL = 300_000_000  # about a twentieth of a second
_SIZES_TRIED = 100


@dataclass(frozen=True, eq=False)
class Alignment:
    sites: Integers  # for the first so many sequences of a `PaddedSequences`: a position in its codes, or ABSENT
    width: int
    score: float = -math.inf  # bits

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.sites != ABSENT))


class Scoring(NamedTuple):
    """See kernels/chain.py."""

    totals: Floats
    gains: NDArray[np.float32]

    @classmethod
    def of_entropy(cls, background: Floats, most: int) -> "Scoring":
        """An alignment scores its relative entropy times its number of sites."""
        counts = np.arange(most + 2.0)[:, None]
        totals = counts * np.log2(np.maximum(counts, 1) / np.append(background, 1))
        return cls(totals, np.diff(totals, axis=0).astype(np.float32))

    @classmethod
    def of_prediction(cls, background: Floats, most: int, pseudocounts: float) -> "Scoring":
        """A site scores log Q/P, where Q comes from the other sites and the pseudocounts."""
        gains = np.log2(np.arange(most + 1.0)[:, None] / np.append(background, 1) + pseudocounts)
        return cls(np.vstack([np.zeros(len(background) + 1), gains.cumsum(axis=0)]), gains.astype(np.float32))


class PaddedSequences:
    """A set laid out for the kernels. Its sequences are shuffled, so that the first so many are a fair sample."""

    def __init__(
        self,
        sequences: SequenceSet,
        both_strands: bool,
        background: Floats,
        rng: np.random.Generator,
        markov: list[Floats] | None = None,
    ):
        self.sequences, self.background, self.both_strands = sequences, background, both_strands
        self.letters = sequences.alphabet.size
        self.order = rng.permutation(len(sequences))
        self.lengths = sequences.lengths[self.order]
        spans = 2 * self.lengths + 1 if both_strands else self.lengths
        sizes = (spans // BLOCK + 1) * BLOCK
        unknown = bytes([self.letters])
        given, other = sequences.codes.tobytes(), complement(sequences.codes).tobytes() if both_strands else b""
        rows = (
            (given[start : start + length] + unknown + other[start : start + length][::-1]).ljust(size, unknown)
            for start, length, size in np.stack([sequences.offsets[self.order], self.lengths, sizes], 1).tolist()
        )
        codes = np.frombuffer(bytearray().join([unknown * BLOCK, *rows, unknown * 512]), np.uint8)
        composition = sequences.frequencies(both_strands) * (sum(sequences.shape.letter_counts) + self.letters)
        contexts = np.empty(0)
        if markov:
            gains = context_log_ratios(SequenceSet(sequences.alphabet, codes, np.array([0, len(codes)]), [""]), markov)
            contexts = np.append(0, gains.cumsum(dtype=float)) / math.log(2)
        self.layout = Layout(codes, offsets_of(sizes) + BLOCK, spans, 1 + both_strands, composition, contexts)
        self._significances: dict[int, EValueCalculator] = {}

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def entropy(self) -> Scoring:
        return Scoring.of_entropy(self.background, len(self))

    @cached_property
    def _stretches(self) -> tuple[Integers, Integers]:
        """The starts and lengths of the runs of known letters."""
        edges = np.flatnonzero(np.diff(self.layout.codes == self.letters)) + 1
        return edges[::2], edges[1::2] - edges[::2]

    @cached_property
    def max_width(self) -> int:
        """The greatest width at which two sequences can hold a site."""
        starts, lengths = self._stretches
        longest = np.zeros(len(self) + 1, np.int64)
        np.maximum.at(longest, self.owners(starts), lengths)
        return int(np.sort(longest)[-2])

    def room_for(self, width: int) -> NDArray[np.bool_]:
        """Which sequences can hold a site."""
        starts, lengths = self._stretches
        return np.diff(np.searchsorted(starts[lengths >= width], self.layout.starts)) > 0

    def windows(self, width: int, count: int, most: int, rng: np.random.Generator) -> Integers:
        """The possible sites on the given strand of the first `count` sequences, or a sample of `most`, in order."""
        starts, lengths = self._stretches
        owners = self.owners(starts)
        usable = (lengths >= width) & (owners < count) & (starts < self.layout.starts[owners] + self.lengths[owners])
        firsts = offsets_of(lengths[usable] - width + 1)
        chosen = np.sort(rng.choice(firsts[-1], min(most, firsts[-1]), replace=False))
        stretch = np.searchsorted(firsts, chosen, side="right") - 1
        return starts[usable][stretch] + chosen - firsts[stretch]

    def owners(self, positions: Integers) -> Integers:
        return np.searchsorted(self.layout.starts, positions, side="right") - 1

    def sample_size(self, positions: int, fewest: int, width: int, most: float = math.inf) -> int:
        """How many sequences span about so many positions, with `fewest` to `most` that can hold a site."""
        holders = np.cumsum(self.room_for(width))
        least, greatest = np.searchsorted(holders, [fewest, most]) + 1
        return int(min(max(np.searchsorted(self.layout.starts, positions), least), greatest, len(self)))

    def counts(self, alignment: Alignment, reach: int = 0) -> Integers:
        counts = np.empty((alignment.width + 2 * reach, self.letters), np.int64)
        count_columns(self.layout.codes, self.letters, alignment.sites, reach, counts)
        return counts

    def significance(self, count: int) -> EValueCalculator:
        """Among the first `count` sequences."""
        if count not in self._significances:
            made = EValueCalculator(self.background, self.lengths[:count], "zoops", self.both_strands)
            self._significances[count] = made
        return self._significances[count]

    def context_bits(self, alignment: Alignment) -> float:
        """How much of an alignment's score the Markov background explains."""
        return context_bits(self.layout.contexts, alignment.sites, 0, alignment.width)

    def log10_evalue(self, alignment: Alignment) -> float:
        significance = self.significance(len(alignment.sites))
        log_evalue = significance.log_evalue(self.counts(alignment).astype(float))
        return (log_evalue + self.context_bits(alignment) * math.log(2)) / math.log(10)

    def pruned(self, alignment: Alignment) -> Alignment:
        """Without its weakest sites, where that improves the E-value."""
        held, columns = np.flatnonzero(alignment.sites != ABSENT), np.arange(alignment.width)
        rows = self.layout.codes[alignment.sites[held, None] + columns]
        weights = log_odds(self.counts(alignment) / len(held), self.background)
        order = np.argsort(-weights[columns, rows].sum(axis=1), kind="stable")
        sizes = np.unique(np.linspace(2, len(held), _SIZES_TRIED).round().astype(np.int64))
        cells = np.searchsorted(sizes, np.arange(len(held)), side="right")[:, None] * len(columns) + columns
        counts = np.bincount((cells * self.letters + rows[order]).ravel(), minlength=len(sizes) * weights.size)
        significance = self.significance(len(alignment.sites))
        products = significance.log_column_pvalues(counts.reshape(-1, *weights.shape).cumsum(axis=0, dtype=float))
        evalues = log_product_pvalue(products.sum(axis=1), len(columns))
        sites = alignment.sites.copy()
        sites[held[order[sizes[(evalues + significance.log_alignments(sizes, len(columns))).argmin()] :]]] = ABSENT
        return Alignment(sites, alignment.width)

    def moved(self, alignment: Alignment, offset: int, width: int) -> Alignment:
        """With other columns, some of which it has now. A site that would cover an unknown letter is dropped."""
        starts, lengths = self._stretches
        stretch = np.searchsorted(starts, alignment.sites, side="right") - 1
        sites = alignment.sites + offset
        fits = (alignment.sites != ABSENT) & (sites >= starts[stretch]) & (sites + width <= (starts + lengths)[stretch])
        return Alignment(np.where(fits, sites, ABSENT), width)

    def given_starts(self, alignment: Alignment) -> Integers:
        """Where each site starts on the given strand of its sequence; negative where it is absent."""
        count = len(alignment.sites)
        places, lengths = alignment.sites - self.layout.starts[:count], self.lengths[:count]
        return np.where(places > lengths, 2 * lengths + 1 - places - alignment.width, places)

    def sites_of(self, alignment: Alignment) -> Sites:
        """In the set's own terms, and read so that most lie on the given strand."""
        held = np.flatnonzero(alignment.sites != ABSENT)
        starts = self.given_starts(alignment)[held]
        strands = np.where(alignment.sites[held] == self.layout.starts[held] + starts, 1, -1)
        return make_sites(
            self.order[held], starts, starts + alignment.width, strands if strands.sum() >= 0 else -strands
        )

    def make_buffers(self, width: int, count: int) -> Buffers:
        blocks = self.layout.spans[:count].max() // BLOCK + 1
        return Buffers(
            np.empty((width, self.letters), np.int64),
            np.empty((width + width // 2 * 2, self.letters), np.int64),
            np.full((width, row_length(self.letters)), BARRED, np.float32),
            np.empty(self.letters, np.float32),
            np.empty(blocks * BLOCK, np.float32),
            np.empty(blocks),
        )


class Chain:
    """A search from one alignment, which remembers the best that it has seen. It calls `tick` while it works."""

    def __init__(
        self,
        padded: PaddedSequences,
        scoring: Scoring,
        start: Alignment,
        seed: int,
        count: int | None = None,
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        """With a `count`, the chain covers that many sequences, whichever of them the start has sites in."""
        self._space, self._scoring, self._width, self._tick = padded, scoring, start.width, tick
        self.sites = np.full(count or len(start.sites), ABSENT)
        held = start.sites[start.sites != ABSENT]
        self.sites[padded.owners(held)] = held
        self._best, self.best_score = self.sites.copy(), -math.inf
        self._state = np.array([seed], np.uint64)
        self._room = padded.make_buffers(start.width, len(self.sites))
        self._sweeps_a_call = max(_CELLS_A_CALL // (start.width * int(padded.layout.starts[len(self.sites)])), 1)

    @property
    def best(self) -> Alignment:
        return Alignment(self._best.copy(), self._width, self.best_score)

    @property
    def current(self) -> Alignment:
        score = score_columns(self._room.counts, self._scoring.totals, 0, self._width)
        score -= context_bits(self._space.layout.contexts, self.sites, 0, self._width)
        return Alignment(self.sites.copy(), self._width, score)

    def run(self, mode: int, coldness: Floats, shift_every: int = 0) -> "Chain":
        """One sweep through the sequences for each `coldness`, with a phase shift before every so many."""
        step = max(self._sweeps_a_call, shift_every)
        for first in range(0, len(coldness), step):
            self.best_score, settled = run_chain(
                self._space.layout, *self._scoring, mode, coldness[first : first + step], shift_every,
                self._state, self.sites, self._best, self.best_score, self._room,
            )  # fmt: skip
            self._tick()
            if settled:
                break
        return self

    def climb(self, mode: int = ODDS, shifts: bool = True, sweeps: int = 60) -> "Chain":
        """Take the best move until none is left, or for so many sweeps."""
        return self.run(mode, np.full(sweeps, math.inf), int(shifts))

    def rewind(self) -> "Chain":
        self.sites[:] = self._best
        return self
