"""What an import reports about a set, and the checksum that identifies its content."""

import string
from dataclasses import dataclass

import numpy as np

from motiftui.formats.storage.checksum import join_in_blocks
from motiftui.model.alphabet import parse_alphabet
from motiftui.model.sets.records import Origin, Records, genome_starts
from motiftui.model.sets.shape import Shape
from motiftui.model.spans import overlaps_any
from motiftui.units import format_count, format_value


@dataclass(frozen=True)
class ScoreSummary:
    name: str
    lowest: float
    highest: float
    missing: int  # sequences with no value

    def describe(self) -> str:
        text = f"{self.name}, from {format_value(self.lowest)} to {format_value(self.highest)}"
        return f"{text}; {self.missing:,} missing" if self.missing else text


@dataclass(frozen=True)
class Summary:
    letters: str  # the alphabet's definition
    sequences: int
    total_length: int
    shortest: int
    median: int
    longest: int
    letter_counts: list[int]
    masked: int  # lower-case letters, in a set that mixes cases
    duplicates: int  # sequences that repeat an earlier one
    in_genome: bool  # whether the records have genome coordinates
    notes: list[str]
    groups: int | None = None  # of related sequences; None until they have been looked for
    overlapping: int = 0  # sequences that overlap another in the genome
    scores: ScoreSummary | None = None
    why_unscored: str = ""
    unknown_letters: str = ""  # those, besides the wildcard, that are not in the alphabet
    controls: int = 0  # sequences in the default control

    @property
    def shape(self) -> Shape:
        alphabet, counts = parse_alphabet(self.letters), tuple(self.letter_counts)
        why_unscored = "" if self.in_genome else self.why_unscored
        return Shape(alphabet, self.sequences, self.total_length, self.shortest, self.longest, counts, why_unscored)

    @property
    def unknown(self) -> int:
        return self.total_length - sum(self.letter_counts)

    @property
    def gc(self) -> float | None:
        known = sum(self.letter_counts)
        return sum(self.letter_counts[1:3]) / known if known and self.shape.alphabet.nucleic else None

    def facts(self) -> dict[str, str]:
        """For people to read."""
        length_range = f"{self.shortest:,} to {self.longest:,}, median {self.median:,}"
        masked = self._format_share(self.masked)
        if self.masked:
            masked += " in lower case, searched like the rest"
        unknown = self._format_share(self.unknown)
        if self.unknown_letters:
            unknown += f", with {' '.join(self.unknown_letters)}, which the alphabet lacks"
        facts = {
            "Holds": f"{format_count(self.sequences, f'{self.shape.alphabet.name} sequence')}, "
            f"{format_count(self.total_length, 'letter')}",
            "Lengths": f"all {self.longest:,}" if self.shortest == self.longest else length_range,
            "GC": "" if self.gc is None else f"{self.gc:.1%}",
            "Unknown": unknown,
            "Masked": masked,
            "Duplicates": format_count(self.duplicates, "sequence") if self.duplicates else "none",
            "Overlaps": f"{self.overlapping:,} sequences overlap another in the genome" if self.overlapping else "",
            "Groups": self._describe_groups(),
            "Scores": self.scores.describe() if self.scores else self.why_unscored and f"none: {self.why_unscored}",
        }
        return {label: text for label, text in facts.items() if text}

    def _describe_groups(self) -> str:
        if self.groups is None:
            return ""
        if self.groups == self.sequences:
            return f"{self.groups:,} independent; no two sequences are related"
        return f"{self.groups:,} independent; related sequences count once in a test"

    def _format_share(self, letters: int) -> str:
        return f"{format_count(letters, 'letter')} ({letters / self.total_length:.1%})" if letters else "none"


def summarise(records: Records, lengths: np.ndarray) -> Summary:
    counts, lower, upper = np.zeros(records.alphabet.size, np.int64), 0, False
    strange: set[int] = set()
    expected = bytes(byte for byte, code in enumerate(records.alphabet.encoding()) if code != records.alphabet.unknown)
    expected += (records.alphabet.wildcard + records.alphabet.wildcard.lower()).encode()
    for block in join_in_blocks(records.letters, lengths):
        strange.update(block.translate(None, expected))
        codes = np.frombuffer(block.translate(records.alphabet.encoding()), np.uint8)
        counts += [np.count_nonzero(codes == code) for code in range(len(counts))]
        lower += int(np.count_nonzero(np.frombuffer(block, np.uint8) >= ord("a")))
        upper = upper or bool(block.lstrip(string.ascii_lowercase.encode() + b"NX*?"))
    if records.alphabet.case_sensitive:
        lower = 0
    distinct = len(set(map(bytes.upper, records.letters) if lower else records.letters))
    return Summary(
        records.alphabet.definition,
        len(records),
        int(lengths.sum()),
        int(lengths.min()),
        int(np.median(lengths)),
        int(lengths.max()),
        counts.tolist(),
        lower if upper else 0,
        len(records) - distinct,
        records.origins is not None,
        records.notes,
        groups=None if records.groups is None else len(np.unique(records.groups)),
        overlapping=_count_overlapping(records.origins, lengths) if records.origins else 0,
        scores=None if records.scores is None else _summarise_scores(records.scores, records.score_name),
        why_unscored=records.why_unscored,
        unknown_letters=bytes(sorted(strange)).decode(),
        controls=len(records.default_control or ()),
    )


def _summarise_scores(scores: np.ndarray, name: str) -> ScoreSummary:
    return ScoreSummary(name, float(np.nanmin(scores)), float(np.nanmax(scores)), int(np.isnan(scores).sum()))


def _count_overlapping(origins: list[Origin], lengths: np.ndarray) -> int:
    starts = genome_starts(origins)
    order = np.argsort(starts)
    return int(overlaps_any(starts[order], (starts + lengths)[order]).sum())
