"""All the effects of all the variants, from which rows are made a block at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.variants.alleles import Alleles
from motiftui.analyses.variants.models import EFFECT, Effects
from motiftui.analyses.variants.result import Changes
from motiftui.model.alphabet import DNA
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.scanning.batches import read_letters
from motiftui.scanning.windows import Windows

_BLOCK = 20_000
_TEXT = np.dtypes.StringDType()  # 16 bytes for a short text, where a Python string takes 60


class Ranking:
    """Largest change first; equal changes in the order of the file."""

    def __init__(self, scored: Iterable[tuple[Alleles, Effects]]) -> None:
        texts: list[NDArray[Any]] = [np.empty((0, 4), _TEXT)]
        positions, spans, lengths = ([np.empty(0, np.int64)] for _ in range(3))
        codes, effects, count = bytearray(), bytearray(), 0
        for alleles, found in scored:
            affected, renumbered = np.unique(found["variant"], return_inverse=True)
            found["variant"] = count + renumbered
            count += len(affected)
            variants = [alleles.variants[index] for index in affected.tolist()]
            rows = [(id or f"{name}:{start + 1}:{ref}:{alt}", name, ref, alt) for id, name, start, ref, alt in variants]
            texts.append(np.array(rows, _TEXT).reshape(-1, 4))
            positions.append(np.array([each.start + 1 for each in variants], np.int64))
            kept = np.isin(np.arange(len(alleles.sequences)) // 2, affected)
            codes += alleles.sequences.codes[kept.repeat(alleles.sequences.lengths)].data
            effects += found.tobytes()
            lengths.append(alleles.sequences.lengths[kept])
            spans.append(alleles.starts[kept])
        self._texts, self._positions = np.concatenate(texts), np.concatenate(positions)
        self._change_starts, all_lengths = np.concatenate(spans), np.concatenate(lengths)
        self._sequences = SequenceSet(DNA, np.frombuffer(codes, np.uint8), offsets_of(all_lengths), ())
        self.effects = np.frombuffer(effects, EFFECT)
        scores = self.effects["score"]
        self._order = np.argsort(-np.abs(scores[:, 1] - scores[:, 0]), kind="stable")

    def blocks(self) -> Iterator[Changes]:
        for first in range(0, len(self.effects), _BLOCK):
            yield self.rows(first, first + _BLOCK)

    def rows(self, first: int, last: int) -> Changes:
        effects = self.effects[self._order[first:last]]
        variants = effects["variant"]
        ids, chromosomes, refs, alts = self._texts[variants].T.tolist()
        better = np.arange(len(effects)), effects["shown"]
        starts, widths, strands = (effects[field][better] for field in ("start", "width", "strand"))
        letters = [
            self._read_site(2 * variants + better[1], 2 * variants + allele, starts, widths, strands)
            for allele in (0, 1)
        ]
        figures = (effects[field].copy() for field in ("motif", "score", "log10_pvalue", "is_site"))
        motifs, scores, log10_pvalues, is_site = figures
        return Changes(
            ids,
            chromosomes,
            self._positions[variants],
            refs,
            alts,
            motifs,
            scores,
            log10_pvalues,
            is_site,
            strands,
            np.column_stack(letters),
        )

    def _read_site(
        self,
        found_in: NDArray[np.int64],
        read_from: NDArray[np.int64],
        starts: NDArray[np.int16],
        widths: NDArray[np.int16],
        strands: NDArray[np.int8],
    ) -> NDArray[np.bytes_]:
        """The letters of one allele where the other, or itself, has a site.

        Across an insertion or deletion, the site is held by the flank in which more of it lies.
        """
        offsets, lengths = self._sequences.offsets, self._sequences.lengths
        held_at_start = self._change_starts[found_in] - starts > widths // 2 - 1
        moved = starts + np.where(held_at_start, 0, lengths[read_from] - lengths[found_in])
        begins = offsets[read_from] + moved.clip(0, lengths[read_from] - widths).clip(0)
        ends = np.minimum(begins + widths, offsets[read_from + 1])
        return read_letters(Windows(begins, ends, strands, np.empty(0)), self._sequences)
