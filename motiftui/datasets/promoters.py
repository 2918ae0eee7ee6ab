"""The promoters or UTRs of a list of genes, with those of the other genes as their default control."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from motiftui.formats.genes.annotation import Transcript, read_transcripts
from motiftui.formats.genes.lists import GeneList
from motiftui.formats.intervals.bed import ChromosomeNames
from motiftui.formats.intervals.cutting import cut_windows, orient
from motiftui.formats.sequences.genome import Genome, Window
from motiftui.formats.sequences.records import deduplicate_names
from motiftui.formats.spreadsheets import Scores
from motiftui.model.alphabet import DNA, RNA, Alphabet
from motiftui.model.errors import InputError
from motiftui.model.sets.history import Step
from motiftui.model.sets.records import Origin, Records
from motiftui.units import format_count, list_some

_VERSION = re.compile(r"(?<=\d{4})\.\d+(_\d+)?$")  # after an accession's number; Y74C9A.2 is a whole name
_MOST_CONTROLS = 20_000
_MOST_CONTROL_LETTERS = 20_000_000
_ENOUGH_CONTROLS = 200  # or half as many as the targets; with fewer, shuffles are the better control


@dataclass(frozen=True)
class Region:
    """Which part of each transcript to take."""

    part: Literal["promoter", "utr5", "utr3"]
    upstream: int
    downstream: int

    @property
    def noun(self) -> str:
        return {"promoter": "promoter", "utr5": "5' UTR", "utr3": "3' UTR"}[self.part]


class _Stretch(NamedTuple):
    windows: tuple[Window, ...]  # in the genome's order; several where a UTR is spliced
    strand: int


def cut_gene_regions(
    genes: GeneList, source: Path, annotation: Path, genome: Genome, region: Region, alphabet: Alphabet | None
) -> Records:
    """In the list's order. Transcripts that share a start, or a UTR, give it once."""
    wanted = set(map(_loosen, genes.names))
    transcripts = read_transcripts(annotation, lambda name: _loosen(name) in wanted, region.part != "promoter")
    matches = _match_names(genes.names, transcripts)
    missing = [name for name, found in zip(genes.names, matches, strict=True) if not found]
    if len(missing) == len(genes.names):
        known = list_some(list(dict.fromkeys(transcript.symbol for transcript in transcripts[:100])), 3)
        raise InputError(
            f"None of the names in {source} ({list_some(missing, 3)}) is in {annotation}, which has names such as "
            f"{known}. Check that both are from the same species and use the same kind of id."
        )
    locate = _make_locator(transcripts, genome, region)
    rows: dict[_Stretch, tuple[int, Transcript]] = {}  # each with its row of the list
    unplaced = []
    for row, found in enumerate(matches):
        stretches = [(stretch, transcript) for transcript in found if (stretch := locate(transcript))]
        if found and not stretches:
            unplaced.append(genes.names[row])
        for stretch, transcript in stretches:
            rows.setdefault(stretch, (row, transcript))
    if not rows:
        raise InputError(
            f"None of the genes has a {region.noun} in {genome.path}. Is {annotation} of that assembly"
            f"{'' if region.part == 'promoter' else ', and does it give exons and coding regions'}?"
        )
    alphabet = alphabet or (DNA if region.part == "promoter" else RNA)
    names = [genes.names[row] for row, _ in rows.values()]
    records = _cut(list(rows), names, genome, alphabet, region)
    if others := _choose_controls(transcripts, matches, list(rows), locate):
        control = _cut(list(others), [each.symbol for each in others.values()], genome, alphabet, region)
        records = replace(records, default_control=control)
    if isinstance(genes.scores, Scores):
        records = records.with_scores(genes.scores.name, genes.scores.values[[row for row, _ in rows.values()]])
    else:
        records = records.without_scores(genes.scores)
    found_count = len(genes.names) - len(missing) - len(unplaced)
    counted = f"{format_count(len(rows), f'distinct {region.noun}')} of {format_count(found_count, 'gene')}"
    extent = ""
    if region.part == "promoter":
        extent = f", from {region.upstream:,} letters before each transcription start to {region.downstream:,} after it"
    notes = [f"Took {counted}{extent}."]
    if missing:
        notes.append(f"Did not find {format_count(len(missing), 'name')} in the annotation: {list_some(missing, 50)}.")
    if unplaced:
        notes.append(f"Found no {region.noun} in the genome for these genes: {list_some(unplaced, 50)}.")
    if not others:
        notes.append("The annotation has too few other genes for a control, so shuffled sequences will be used.")
    step = Step(
        "genes",
        f"The {counted} listed in {source.name} were located with {annotation.name} and cut from {genome.path.name}"
        f"{extent}.",
        {
            "file": str(source.absolute()),
            "annotation": str(annotation.absolute()),
            "genome": str(genome.path),
            "region": region.part,
            "upstream": region.upstream if region.part == "promoter" else None,
            "downstream": region.downstream if region.part == "promoter" else None,
            "not_found": missing,
        },
    )
    return records.after(step, *notes)


def _loosen(name: str) -> str:
    return (_VERSION.sub("", name) if "." in name else name).casefold()


def _match_names(names: Sequence[str], transcripts: Iterable[Transcript]) -> list[list[Transcript]]:
    """Each name's transcripts. The closest kind of match wins: in flies, dl and Dl are different genes."""
    candidates: dict[str, list[Transcript]] = {}
    for transcript in transcripts:
        for key in {_loosen(name.text) for name in transcript.names}:
            candidates.setdefault(key, []).append(transcript)
    matches = []
    for name in names:
        key = _loosen(name)
        near = candidates.get(key, [])
        matches.append(
            [each for each in near if any(own.text == name for own in each.names)]
            or [each for each in near if any(own.text.casefold() == name.casefold() for own in each.names)]
            or [each for each in near if any(own.is_id and _loosen(own.text) == key for own in each.names)]
        )
    return matches


def _make_locator(
    transcripts: Iterable[Transcript], genome: Genome, region: Region
) -> Callable[[Transcript], _Stretch | None]:
    names = ChromosomeNames(genome.lengths)
    chromosomes = {name: names.find(name) for name in {transcript.chromosome for transcript in transcripts}}

    def locate(transcript: Transcript) -> _Stretch | None:
        chromosome = chromosomes[transcript.chromosome]
        if chromosome is None or transcript.start >= genome.lengths[chromosome]:
            return None
        spans = _find_promoter(transcript, region) if region.part == "promoter" else _find_utr(transcript, region)
        clipped = [Window(chromosome, max(start, 0), min(end, genome.lengths[chromosome])) for start, end in spans]
        windows = tuple(window for window in clipped if window.start < window.end)
        return _Stretch(windows, transcript.strand) if windows else None

    return locate


def _find_promoter(transcript: Transcript, region: Region) -> list[tuple[int, int]]:
    before, after = (region.upstream, region.downstream)[:: transcript.strand]
    return [(transcript.transcription_start - before, transcript.transcription_start + after)]


def _find_utr(transcript: Transcript, region: Region) -> list[tuple[int, int]]:
    """The exons' parts on one side of the coding region."""
    if not transcript.coding:
        return []
    is_left = (region.part == "utr5") == (transcript.strand > 0)
    first, last = (transcript.start, transcript.coding[0]) if is_left else (transcript.coding[1], transcript.end)
    exons = transcript.exons or [transcript.start, transcript.end]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(zip(exons[::2], exons[1::2], strict=True)):
        start = max(start, first, spans[-1][1] if spans else 0)  # GFF3 may give a stretch as an exon and as a UTR
        if start < min(end, last):
            spans.append((start, min(end, last)))
    return spans


def _choose_controls(
    transcripts: list[Transcript],
    matches: list[list[Transcript]],
    targets: list[_Stretch],
    locate: Callable[[Transcript], _Stretch | None],
) -> dict[_Stretch, Transcript]:
    """A random sample from the other genes, overlapping no target. Coding genes are compared with coding genes."""
    listed = {transcript.gene for found in matches for transcript in found}
    coding = {transcript.gene for transcript in transcripts if transcript.coding}
    only_coding = len(listed & coding) >= 0.9 * len(listed)
    others = [each for each in transcripts if each.gene not in listed and (each.gene in coding or not only_coding)]
    taken = sorted(window for stretch in targets for window in stretch.windows)
    reach = list(accumulate(((chromosome, end) for chromosome, _, end in taken), max))

    def is_free(window: Window) -> bool:
        before = bisect_left(taken, (window.chromosome, window.end))
        return before == 0 or reach[before - 1] <= (window.chromosome, window.start)

    chosen: dict[_Stretch, Transcript] = {}
    letters = 0
    for index in np.random.default_rng(0).permutation(len(others)).tolist():
        stretch = locate(others[index])
        if stretch and stretch not in chosen and all(map(is_free, stretch.windows)):
            chosen[stretch] = others[index]
            letters += sum(end - start for _, start, end in stretch.windows)
            if len(chosen) >= _MOST_CONTROLS or letters >= _MOST_CONTROL_LETTERS:
                break
    return chosen if len(chosen) >= min(len(targets) / 2, _ENOUGH_CONTROLS) else {}


def _cut(stretches: list[_Stretch], names: list[str], genome: Genome, alphabet: Alphabet, region: Region) -> Records:
    pieces = iter(cut_windows(genome, [window for stretch in stretches for window in stretch.windows]))
    letters = [b"".join(islice(pieces, len(stretch.windows))) for stretch in stretches]
    names = ["_".join(name.split()) for name in names]
    deduplicate_names(names)
    descriptions = [
        f"{windows[0].chromosome}:{windows[0].start}-{windows[-1].end}{' strand=-' if strand < 0 else ''}"
        for windows, strand in stretches
    ]
    origins = None
    if all(len(windows) == 1 for windows, _ in stretches):  # a spliced sequence has no one place in the genome
        origins = [Origin(windows[0].chromosome, windows[0].start, strand) for windows, strand in stretches]
    letters = orient(letters, [stretch.strand for stretch in stretches], alphabet)
    kind: Literal["promoters", "utrs"] = "promoters" if region.part == "promoter" else "utrs"
    return Records(alphabet, names, descriptions, letters, origins=origins, kind=kind)
