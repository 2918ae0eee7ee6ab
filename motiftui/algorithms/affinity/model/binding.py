"""The whole model: composition, binding modes and gapped k-mers, under one link."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.affinity.model.composition import TERMS, describe_composition
from motiftui.algorithms.affinity.model.kernels import Floats
from motiftui.algorithms.affinity.model.link import Link
from motiftui.algorithms.affinity.model.modes import Doubles, Modes
from motiftui.algorithms.affinity.model.text import Text
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_BLOCK_LETTERS = 1 << 20
_LINKS: tuple[Any, ...] = ("odds", "linear", "saturating")


class Sums(NamedTuple):
    """All that a prediction needs of each sequence. Each is a sum over its places, so a change has a local effect."""

    counts: Floats  # of composition
    affinities: Doubles  # shape (sequences, modes)
    kmers: Doubles  # shape (sequences,)


@dataclass(frozen=True, eq=False)
class BindingModel:
    """The prediction is link(coefficients . (composition, ln(1 + Z) of each mode) + the sum of the k-mer tables)."""

    link: Link
    modes: Modes
    coefficients: Doubles
    kmers: Floats  # of KMER_SHAPE; empty where held-out sequences did not support the term
    length: int  # of the sequences that it was fitted to; the bias along them applies to sequences about as long
    oriented: bool  # whether composition and k-mers tell the strands apart

    def predict(self, sequences: SequenceSet, context: Context, *, by_position: bool = True) -> Doubles:
        """Shape (sequences,)."""
        offsets, alone = sequences.offsets, Context()

        def predict_block(bounds: tuple[int, int]) -> Doubles:
            own = offsets[bounds[0] : bounds[1] + 1]
            block = SequenceSet(sequences.alphabet, sequences.codes[own[0] : own[-1]], own - own[0], ())
            return self.combine(self.measure(block, Text.spell(block, self.length if by_position else -1, alone)))

        return np.concatenate([np.empty(0), *context.map(predict_block, sequences.list_blocks(_BLOCK_LETTERS))])

    def measure(self, sequences: SequenceSet, text: Text) -> Sums:
        kmers = text.sum_pairs(self.kmers) if self.kmers.size else np.zeros(len(text))
        return Sums(text.count_composition(sequences), self.modes.sum_affinities(text), kmers.astype(float))

    def combine(self, sums: Sums) -> Doubles:
        composition = describe_composition(sums.counts, self.modes.both_strands, self.oriented)
        total = composition @ self.coefficients[:TERMS] + sums.kmers
        return self.link.predict(total + np.log1p(sums.affinities) @ self.coefficients[TERMS:])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Projects store these, so their names and layouts may not change."""
        return {
            "link": np.array([_LINKS.index(self.link.kind), self.link.floor, self.link.height, self.link.deviation]),
            "modes": self.modes.values,
            "coefficients": self.coefficients,
            "kmers": self.kmers,
            "layout": np.array([self.modes.both_strands, self.length, self.oriented], np.int64),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "BindingModel":
        (kind, *scale), (both_strands, length, oriented) = arrays["link"].tolist(), arrays["layout"].tolist()
        modes, kmers = Modes(arrays["modes"], bool(both_strands)), np.array(arrays["kmers"], np.float32, order="C")
        return cls(Link(_LINKS[int(kind)], *scale), modes, arrays["coefficients"], kmers, length, bool(oriented))
