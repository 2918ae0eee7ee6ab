"""From peaks and a genome to sequences."""

import re
from pathlib import Path

from motiftui.formats.intervals.bed import ChromosomeNames, Interval, parse_intervals, read_intervals
from motiftui.formats.sequences.genome import Window, open_genome
from motiftui.formats.sequences.records import LARGEST_FILE, deduplicate_names, detect_alphabet
from motiftui.formats.text import open_text
from motiftui.model.errors import InputError
from motiftui.model.records import Origin, Records
from motiftui.units import format_count

SUMMIT_FLANK = 50


def is_peak_file(path: Path | str) -> bool:
    """By its name, or else by how it starts. False for a file that cannot be read."""
    if {".bed", ".narrowpeak", ".broadpeak"} & set(map(str.lower, Path(path).suffixes[-2:])):
        return True
    try:
        if not Path(path).expanduser().is_file():  # a look at a pipe would use it up
            return False
        with open_text(path) as handle:
            head = "".join(handle.readline(10_000) for _ in range(200))
        others = r"(?m)^\s*(>|@|LOCUS |ID   |CLUSTAL|#NEXUS|# STOCKHOLM)|MSF:|\A\s*\d+ +\d+ *\n"
        return not re.search(others, head) and next(parse_intervals(head), None) is not None
    except InputError:
        return False


def read_peaks(path: Path | str, genome: Path | str, *, flank: int | None = None, top: int | None = None) -> Records:
    """The peaks' sequences, best score first, or in the file's order where it has no scores.

    With `flank`, each is the summit, or the middle where none is given, and that many letters on either side.
    """
    for option, value in (("flank", flank), ("top", top)):
        if value is not None and value < 1:
            raise InputError(f"{option} must be 1 or more, not {value}.")
    peaks = read_intervals(path)
    if not peaks:
        raise InputError(f"{path} holds no peaks.")
    source = open_genome(genome)
    notes: list[str] = []
    if flank is None and all(peak.end - peak.start <= 1 for peak in peaks):
        flank = SUMMIT_FLANK  # a file of summits, which alone would be of no use
    placed = _place_peaks(peaks, source.lengths, flank, notes)
    if not placed:
        example = next(iter(source.lengths))
        raise InputError(
            f"No peak of {path} lies in {genome}. Are they of one assembly? The first peak is at "
            f"{peaks[0].chromosome}:{peaks[0].start + 1}, and the genome starts with {example}, "
            f"of {format_count(source.lengths[example], 'letter')}."
        )
    placed = _select_top(placed, top, notes)
    if flank:
        summits = sum(peak.summit is not None for peak, _ in placed)
        centres = []
        if summits:
            centres.append(f"the summit of {format_count(summits, 'peak')}")
        if summits < len(placed):
            centres.append(f"the middle of {format_count(len(placed) - summits, 'peak')}")
        notes.append(f"Took {format_count(flank, 'letter')} on either side of {' and '.join(centres)}.")
    if clipped := sum(window[1:] != _window_bounds(peak, flank) for peak, window in placed):
        notes.append(f"Cut {format_count(clipped, 'window')} short at the end of a chromosome.")
    windows = [window for _, window in placed]
    if sum(end - start for _, start, end in windows) > LARGEST_FILE:
        raise InputError(f"The peaks cover too much: the limit is {LARGEST_FILE:,} letters. Give a smaller flank.")
    letters = source.cut(windows)
    alphabet = detect_alphabet(letters)
    origins = [
        Origin(window.chromosome, window.start, peak.strand if alphabet.has_complement else 1)
        for peak, window in placed
    ]
    for index, origin in enumerate(origins):
        if origin.strand < 0:
            letters[index] = alphabet.reverse_complement(letters[index].decode()).encode()
    if reversed_count := sum(origin.strand < 0 for origin in origins):
        notes.append(f"Read {format_count(reversed_count, 'peak')} on the minus strand.")
    places = [f"{chromosome}:{start}-{end}" for chromosome, start, end in windows]
    names = [peak.name or place for (peak, _), place in zip(placed, places, strict=True)]
    if renamed := deduplicate_names(names):
        notes.append(f"Added a number to {format_count(renamed, 'repeated id')}.")
    descriptions = [place if peak.name else "" for (peak, _), place in zip(placed, places, strict=True)]
    return Records(alphabet, names, descriptions, letters, origins=origins, notes=notes)


def _window_bounds(peak: Interval, flank: int | None) -> tuple[int, int]:
    if flank is None:
        return peak.start, peak.end
    centre = (peak.start + peak.end) // 2 if peak.summit is None else peak.summit
    return centre - flank, centre + flank + 1


def _place_peaks(
    peaks: list[Interval], lengths: dict[str, int], flank: int | None, notes: list[str]
) -> list[tuple[Interval, Window]]:
    """The peaks that lie in the genome, each with its window."""
    names = ChromosomeNames(lengths)
    found = {name: names.find(name) for name in dict.fromkeys(peak.chromosome for peak in peaks)}
    placed, absent, renamed, outside = [], [], [], 0
    for peak in peaks:
        if (chromosome := found[peak.chromosome]) is None:
            absent.append(peak.chromosome)
            continue
        start, end = _window_bounds(peak, flank)
        window = Window(chromosome, max(start, 0), min(end, lengths[chromosome]))
        if window.start >= window.end or peak.start >= lengths[chromosome]:
            outside += 1
            continue
        placed.append((peak, window))
        if chromosome != peak.chromosome:
            renamed.append(peak.chromosome)
    if renamed:
        example = f"{renamed[0]} as {found[renamed[0]]}"
        notes.append(
            f"Matched the chromosome of {format_count(len(renamed), 'peak')} by another name, such as {example}."
        )
    if absent:
        notes.append(
            f"Left out {format_count(len(absent), 'peak')} on chromosomes that the genome lacks, such as {absent[0]}."
        )
    if outside:
        notes.append(f"Left out {format_count(outside, 'peak')} of no length or past the end of a chromosome.")
    return placed


def _select_top(
    placed: list[tuple[Interval, Window]], top: int | None, notes: list[str]
) -> list[tuple[Interval, Window]]:
    def rank(each: tuple[Interval, Window]) -> tuple[float, ...]:
        """Peak callers cap the score, or leave it at 0, so the signal breaks ties."""
        return tuple(float("inf") if value is None else -value for value in (each[0].score, each[0].signal))

    scores_differ = len(set(map(rank, placed))) > 1
    if top and top < len(placed):
        which = "with the best scores" if scores_differ else "that come first, as no scores tell them apart"
        notes.append(f"Of {format_count(len(placed), 'peak')}, kept the {top:,} {which}.")
    elif scores_differ:
        notes.append("Put the peaks in order of score, best first.")
    return sorted(placed, key=rank)[:top]
