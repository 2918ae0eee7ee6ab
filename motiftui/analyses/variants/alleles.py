"""Each variant's two alleles in their places in the genome, ready for any model to score."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.intervals.bed import ChromosomeNames
from motiftui.formats.sequences.genome import Genome, Window
from motiftui.formats.vcf import Variant
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.units import format_count

LONGEST_ALLELE = 1000
_LONGEST_REPEAT = 100  # how far an insertion or deletion is slid
_CUT_AT_ONCE = 200_000  # a genome with no index is read through for each of these
_BATCH = 2000
_ENOUGH_TO_JUDGE = 20
_WRONG_SHARE = 0.25  # on the wrong assembly, half of the SNVs have neither allele in the genome


@dataclass(frozen=True, eq=False)
class Alleles:
    """Sequence 2i is variant i's reference allele with its flanks, and sequence 2i + 1 the alternate."""

    variants: list[Variant]
    sequences: SequenceSet
    # The changed letters of each sequence, counted from its start. An insertion has none in the reference.
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


@dataclass
class Tally:
    """What became of the alternate alleles."""

    outcomes: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def leave_out(self, outcome: str, example: str) -> None:
        self.outcomes[outcome] += 1
        self.examples.setdefault(outcome, example)

    def describe(self) -> list[str]:
        total = self.outcomes.total()
        reasons = {
            "wrong": "whose REF disagrees with the genome, which suggests the wrong assembly",
            "swapped": "whose ALT, not REF, is in the genome: swapped alleles, or the wrong assembly",
            "unplaced": "on sequences that the genome lacks",
            "unspelled": f"whose ALT is symbolic, missing, unchanged or over {LONGEST_ALLELE:,} letters",
        }
        return [
            f"Left out {self.outcomes[key]:,} of {format_count(total, 'variant')}, {reason} ({self.examples[key]})."
            for key, reason in reasons.items()
            if self.outcomes[key]
        ]

    def check_assembly(self) -> None:
        """Refuse the wrong assembly: there, the REFs that agree do so by chance, and their scores would be false."""
        wrong, compared = (
            self.outcomes["wrong"],
            self.outcomes["wrong"] + self.outcomes["swapped"] + self.outcomes["scored"],
        )
        if compared >= _ENOUGH_TO_JUDGE and wrong > _WRONG_SHARE * compared:
            raise InputError(
                f"The REF of {wrong + self.outcomes['swapped']:,} of {compared:,} variants disagrees with the genome "
                f"({self.examples['wrong']}), so this is likely the wrong assembly. Give the genome that they "
                "were called on."
            )


def build_alleles(variants: Iterable[Variant], genome: Genome, flank: int, tally: Tally) -> Iterator[Alleles]:
    """In batches, with up to `flank` letters on each side of the change. Those that cannot be built are tallied."""
    placed = _place(variants, genome, flank, tally)
    while chunk := list(islice(placed, _CUT_AT_ONCE)):
        pieces = genome.cut([window for _, window in chunk])
        for first in range(0, len(chunk), _BATCH):
            part = slice(first, first + _BATCH)
            if (batch := _build_batch(chunk[part], pieces[part], flank, tally)).variants:
                yield batch
        del chunk, pieces  # before the next ones are read
        tally.check_assembly()
    tally.check_assembly()


def _place(variants: Iterable[Variant], genome: Genome, flank: int, tally: Tally) -> Iterator[tuple[Variant, Window]]:
    names, known = ChromosomeNames(genome.lengths), {}
    for variant in variants:
        _, given, start, ref, alt = variant
        if given not in known:
            known[given] = names.find(given)
        if alt.strip("ACGTN") or alt == ref or max(len(ref), len(alt)) > LONGEST_ALLELE or not alt.isalpha():
            tally.leave_out("unspelled", f"{_locate(variant)} has {alt[:20]}")
        elif (chromosome := known[given]) is None:
            tally.leave_out("unplaced", f"such as {given}")
        elif start + len(ref) > (length := genome.lengths[chromosome]):
            tally.leave_out("wrong", f"{_locate(variant)} lies past its end, at {length:,}")
        else:
            reach = flank if len(ref) == len(alt) else flank + _LONGEST_REPEAT
            yield variant, Window(chromosome, max(start - reach, 0), min(start + len(ref) + reach, length))


def _build_batch(
    placed: Sequence[tuple[Variant, Window]], pieces: Sequence[bytes], flank: int, tally: Tally
) -> Alleles:
    variants, letters, spans = [], [], []
    for (variant, window), piece in zip(placed, pieces, strict=True):
        reference, ref, alt = piece.upper(), variant.ref.encode(), variant.alt.encode()
        start = variant.start - window.start
        if not reference.startswith(ref, start):
            found = reference[start : start + len(ref)].decode()
            is_swapped = len(ref) == len(alt) and found == variant.alt
            tally.leave_out(
                "swapped" if is_swapped else "wrong", f"{_locate(variant)} is {found[:20]}, not {variant.ref[:20]}"
            )
            continue
        alternate = reference[:start] + alt + reference[start + len(ref) :]
        before, after = (
            (start, len(reference) - start - 1) if len(ref) == len(alt) == 1 else _count_shared(reference, alternate)
        )
        left, right = max(before - flank, 0), max(after - flank, 0)
        variants.append(variant)
        for each in (reference, alternate):
            letters.append(each[left : len(each) - right])
            spans.append((before - left, len(each) - after - left))
    tally.outcomes["scored"] += len(variants)
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T.copy()
    return Alleles(variants, SequenceSet.from_letters(letters, DNA, ()), starts, ends)


def _count_shared(reference: bytes, alternate: bytes) -> tuple[int, int]:
    """The letters before and after the change.

    In a repeat, an insertion or deletion could lie anywhere. The change is then the whole repeat, as in NCBI's SPDI,
    so that the result does not depend on where the VCF put it.
    """
    shorter = min(len(reference), len(alternate))
    prefix, suffix = _count_common_start(reference, alternate), _count_common_start(reference[::-1], alternate[::-1])
    return min(prefix, shorter - suffix), min(suffix, shorter - prefix)


def _count_common_start(first: bytes, second: bytes) -> int:
    """As numbers, two texts agree down to the highest bit in which they differ."""
    length = min(len(first), len(second))
    return length - ((int.from_bytes(first[:length]) ^ int.from_bytes(second[:length])).bit_length() + 7) // 8


def _locate(variant: Variant) -> str:
    return f"{variant.chromosome}:{variant.start + 1}"
