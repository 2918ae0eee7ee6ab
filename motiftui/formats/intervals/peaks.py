"""From peaks and a genome to sequences."""

import re
from pathlib import Path

import numpy as np

from motiftui.formats.intervals.bed import ChromosomeNames, Interval, IntervalTable, parse_intervals
from motiftui.formats.intervals.cutting import cut_windows, orient
from motiftui.formats.intervals.layout import SAM_HEADER, has_bed_suffix
from motiftui.formats.sequences.genome import Genome, Window
from motiftui.formats.sequences.plain import TABLE_HEADING
from motiftui.formats.sequences.records import deduplicate_names, detect_alphabet
from motiftui.formats.spreadsheets import Scores, choose_scores, explain_unusable, parse_scores
from motiftui.formats.text import open_text
from motiftui.model.alphabet import RNA, Alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.history import Step
from motiftui.model.sets.records import Origin, Records
from motiftui.units import format_count

SUMMIT_FLANK = 50

_SEQUENCE_FILE = r"(?m)^\s*(>|@|LOCUS |ID   |CLUSTAL|#NEXUS|# STOCKHOLM)|MSF:|\A\s*\d+ +\d+ *\n"
_LETTERS = re.compile(r'(?i)[\t,;"\n]([ACGTUN]{5,}|[A-Z_]{9,})["\t,;\n]')  # a cell that is a sequence


def is_peak_file(path: Path | str) -> bool:
    """By how it starts, or else by its name. A table that has its sequences is not one."""
    try:
        if not Path(path).expanduser().is_file():  # a look at a pipe would use it up
            return has_bed_suffix(str(path))
        with open_text(path) as handle:
            head = "".join(handle.readline(10_000) for _ in range(200)).partition("\n##FASTA")[0]
        if SAM_HEADER.match(head):  # which may be thousands of lines long
            return True
        heading = re.search(TABLE_HEADING, head)
        if re.search(_SEQUENCE_FILE, head) or (heading and _LETTERS.search(head, head.find("\n", heading.start()))):
            return False
        return has_bed_suffix(str(path)) or bool(parse_intervals(head).intervals)
    except InputError:
        return False


def cut_peaks(
    table: IntervalTable,
    source: Path,
    genome: Genome,
    *,
    flank: int | None = None,
    top: int | None = None,
    alphabet: Alphabet | None = None,
) -> Records:
    """The peaks' sequences, best first, or in the file's order where nothing ranks them.

    With `flank`, each is the summit, or the middle where none is given, and that many letters on either side.
    """
    if not (table.dialect and (peaks := table.intervals)):
        raise InputError(f"{source} holds no peaks.")
    if table.dialect.origin is None:
        raise ParameterError(
            "origin",
            f"{source.name} does not show where its starts count from. Give --origin 0 if they count from 0, as in "
            "BED, or --origin 1 if from 1, as in R, GFF and genome browsers",
        )
    ranks, why_unscored = _parse_ranks(table)
    if top and not ranks and len(table.measures or ()) > 1:
        raise ParameterError("rank_by", f"is needed with --top: choose one of {', '.join(table.measures or ())}")
    ranking = f"ranked by {ranks[0].name}, highest first" if ranks else "kept in the file's order"
    notes = [f"Read as {table.dialect.name}: starts count from {table.dialect.origin}; {ranking}."]
    if flank is None and all(peak.end - peak.start <= 1 for peak in peaks):
        flank = SUMMIT_FLANK  # a file of summits, which alone would be of no use
    windows = _place_peaks(peaks, genome.lengths, flank, notes)
    if not windows:
        example = next(iter(genome.lengths))
        raise InputError(
            f"No peak of {source} lies in {genome.path}. Check that both are from the same assembly. The first "
            "peak is at "
            f"{peaks[0].chromosome}:{peaks[0].start + 1}, and the genome starts with {example}, "
            f"of {format_count(genome.lengths[example], 'letter')}."
        )
    order = np.lexsort([-scores.values for scores in reversed(ranks)]).tolist() if ranks else range(len(peaks))
    kept = [index for index in order if index in windows][:top]
    text = f"Peaks were read from {source.name} ({table.dialect.name})"
    if len(kept) < len(windows):
        which = f"the {top:,} with the highest {ranks[0].name}" if ranks else f"the first {top:,}"
        notes.append(f"Of {format_count(len(windows), 'peak')}, kept {which}.")
        text += f"; of {len(windows):,}, {which} were kept"
    placed = [(peaks[index], windows[index]) for index in kept]
    taken = _describe_flanks(placed, flank, notes)
    records = _cut(placed, genome, alphabet, notes)
    if records.alphabet == RNA and not table.stranded:
        notes.append("The peaks have no strand, so all were read from the plus strand.")
    on_strand = ", on each peak's strand" if any(origin.strand < 0 for origin in records.origins or ()) else ""
    step = Step(
        "peaks",
        f"{text}. {taken} cut from {genome.path.name}{on_strand}.",
        {
            "file": str(source.absolute()),
            "dialect": table.dialect.name,
            "origin": table.dialect.origin,
            "rank_by": ranks[0].name if ranks else None,
            "genome": str(genome.path),
            "flank": flank,
            "top": top,
        },
    )
    if ranks and not np.isnan(ranks[0].values[kept]).all():
        return records.with_scores(ranks[0].name, ranks[0].values[kept]).after(step, *notes)
    return records.without_scores(why_unscored).after(step, *notes)


def _parse_ranks(table: IntervalTable) -> tuple[list[Scores], str]:
    """The columns that tell the peaks apart, or why there are none. Callers cap a score, or fill a column with -1."""
    if not table.ranks:
        chosen = choose_scores(table.measures or {}, None)
        if isinstance(chosen, Scores):
            return [chosen], ""
        return [], chosen.replace("--scores", "--rank-by") if table.measures else ""
    columns = [parse_scores(heading, cells) for heading, cells in table.ranks.items()]
    if usable := [scores for scores in columns if not explain_unusable(scores)]:
        return usable, ""
    return [], f"the column {explain_unusable(columns[0])}; --rank-by COLUMN names another at import"


def _cut(placed: list[tuple[Interval, Window]], genome: Genome, alphabet: Alphabet | None, notes: list[str]) -> Records:
    letters = cut_windows(genome, [window for _, window in placed])
    alphabet = alphabet or detect_alphabet(letters)
    strands = [peak.strand if alphabet.has_complement else 1 for peak, _ in placed]
    if reversed_count := strands.count(-1):
        notes.append(f"Read {format_count(reversed_count, 'peak')} on the minus strand.")
    names, descriptions, origins = [], [], []
    for (peak, (chromosome, start, end)), strand in zip(placed, strands, strict=True):
        place = f"{chromosome}:{start}-{end}"
        names.append(peak.name or place)
        descriptions.append(f"{place if peak.name else ''}{' strand=-' if strand < 0 else ''}".strip())
        origins.append(Origin(chromosome, start, strand))
    notes.extend(deduplicate_names(names))
    return Records(alphabet, names, descriptions, orient(letters, strands, alphabet), origins=origins, kind="peaks")


def _describe_flanks(placed: list[tuple[Interval, Window]], flank: int | None, notes: list[str]) -> str:
    """Adds the notes, and returns the start of a sentence for the methods."""
    if clipped := sum(window[1:] != _window_bounds(peak, flank) for peak, window in placed):
        notes.append(f"Cut {format_count(clipped, 'window')} short at the end of a chromosome.")
    if not flank:
        return "Each whole peak was"
    summits = sum(peak.summit is not None for peak, _ in placed)
    centres = []
    if summits:
        centres.append(f"the summit of {format_count(summits, 'peak')}")
    if summits < len(placed):
        centres.append(f"the middle of {format_count(len(placed) - summits, 'peak')}")
    notes.append(f"Took {format_count(flank, 'letter')} on either side of {' and '.join(centres)}.")
    return f"Windows of {2 * flank + 1:,} letters, centred on {' and '.join(centres)}, were"


def _window_bounds(peak: Interval, flank: int | None) -> tuple[int, int]:
    if flank is None:
        return peak.start, peak.end
    centre = (peak.start + peak.end) // 2 if peak.summit is None else peak.summit
    return centre - flank, centre + flank + 1


def _place_peaks(
    peaks: list[Interval], lengths: dict[str, int], flank: int | None, notes: list[str]
) -> dict[int, Window]:
    """The window of each peak that lies in the genome, by the peak's index."""
    names = ChromosomeNames(lengths)
    found = {name: names.find(name) for name in dict.fromkeys(peak.chromosome for peak in peaks)}
    windows, absent, renamed, outside = {}, [], [], 0
    for index, peak in enumerate(peaks):
        if (chromosome := found[peak.chromosome]) is None:
            absent.append(peak.chromosome)
            continue
        start, end = _window_bounds(peak, flank)
        window = Window(chromosome, max(start, 0), min(end, lengths[chromosome]))
        if window.start >= window.end or peak.start >= lengths[chromosome]:
            outside += 1
            continue
        windows[index] = window
        if chromosome != peak.chromosome:
            renamed.append(peak.chromosome)
    if renamed:
        example = f"{renamed[0]} as {found[renamed[0]]}"
        notes.append(
            f"Matched the chromosome of {format_count(len(renamed), 'peak')} under another name, such as {example}."
        )
    if absent:
        notes.append(
            f"Left out {format_count(len(absent), 'peak')} on chromosomes that the genome lacks, such as {absent[0]}."
        )
    if outside:
        notes.append(f"Left out {format_count(outside, 'peak')} of no length or past the end of a chromosome.")
    return windows
