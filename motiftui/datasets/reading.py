"""A set from any file that holds or names one: sequences, peaks or a list of genes."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from motiftui.datasets.derive import keep_top
from motiftui.formats.alphabets import load_alphabet
from motiftui.formats.genes.lists import is_keyed_by_gene, read_gene_list
from motiftui.formats.intervals.bed import read_intervals
from motiftui.formats.intervals.cutting import orient
from motiftui.formats.intervals.peaks import cut_peaks, is_peak_file
from motiftui.formats.sequences.fasta import HEADER_START
from motiftui.formats.sequences.genome import Genome, open_genome
from motiftui.formats.sequences.plain import TABLE_HEADING
from motiftui.formats.sequences.records import parse_records, read_records
from motiftui.formats.sequences.registry import detect_format
from motiftui.formats.text import read_head
from motiftui.model.alphabet import Alphabet, parse_alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.history import Step
from motiftui.model.sets.records import Records
from motiftui.parameters import Form, Option

_UPSTREAM, _DOWNSTREAM = 500, 100
_CONTROL_LETTERS = 2_000_000  # that a small set's control has, where the genome allows
_MOST_CONTROL_LETTERS = 5_000_000
_FEWEST_CONTROLS = 3000
_SIGNS_OF_SEQUENCES = (HEADER_START, TABLE_HEADING, r"(?i)[ACGTU]{10}")


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Form):
    alphabet: Annotated[
        str | None,
        Option("dna, rna, protein, your own letters, or a MEME alphabet file.", empty="detected", source="file"),
    ] = None
    genome: Annotated[
        str | None,
        Option("For peaks and genes: the genome, as FASTA or 2bit.", empty="the project's last", source="file"),
    ] = None
    flank: Annotated[
        int | None, Option("Bases to take on each side of a peak's summit or centre.", 1, 10**6, "the whole peak")
    ] = None
    top: Annotated[int | None, Option("Keep only this many peaks or sequences, the best by score.", 1, empty="all")] = (
        None
    )
    rank_by: Annotated[
        str | None, Option("The column that ranks the peaks: its heading, or its number.", empty="by the file format")
    ] = None
    scores: Annotated[
        str | None,
        Option(
            "The column of a table to keep with each sequence: its heading, or its number.",
            empty="the only numeric column",
        ),
    ] = None
    annotation: Annotated[
        str | None,
        Option("GTF, GFF3 or BED12. The file is then a list of genes or transcripts.", empty="none", source="file"),
    ] = None
    region: Annotated[Literal["promoter", "utr5", "utr3"], Option("The part of each gene to take.")] = "promoter"
    upstream: Annotated[
        int | None, Option("Bases of promoter upstream of the transcription start site.", 0, 10**6, str(_UPSTREAM))
    ] = None
    downstream: Annotated[
        int | None, Option("Bases of promoter downstream of the transcription start site.", 0, 10**6, str(_DOWNSTREAM))
    ] = None
    origin: Annotated[
        int | None,
        Option("Whether peaks' starts count from 0, as in BED, or from 1.", 0, 1, "by the file format", advanced=True),
    ] = None
    format: Annotated[
        str | None,
        Option(
            "The sequence format, by Biopython's name; or wrapped, for one sequence on many lines with no header.",
            empty="detected",
            advanced=True,
        ),
    ] = None

    def refuse(self, names: str, reason: str) -> None:
        """If any of these options was given."""
        for parameter in self.parameters():
            if parameter.name in names.split() and getattr(self, parameter.name) != parameter.default:
                raise ParameterError(parameter.name, reason)


def read_set(
    path: Path,
    options: ReadOptions,
    fallback: ReadOptions | None = None,
    progress: Callable[[float], None] | None = None,
) -> Records:
    """`fallback` has the genome for peaks or genes that come without one, and a control's flank and alphabet."""
    fallback = fallback or ReadOptions()
    if options.annotation:
        return _read_genes(path, replace(options, genome=options.genome or fallback.genome))
    options.refuse("region upstream downstream", "applies to a list of genes, which needs --annotation")
    # A pipe cannot be looked into, and a damaged table of peaks is better refused as one.
    expects_peaks = options.genome or options.flank or options.origin is not None
    if not options.format and (is_peak_file(path) or (expects_peaks and not _is_sequence_file(path))):
        options = replace(
            options, flank=options.flank or fallback.flank, alphabet=options.alphabet or fallback.alphabet
        )
        return _read_peaks(path, replace(options, genome=options.genome or fallback.genome))
    options.refuse("flank origin", "applies to peaks, and this file holds sequences")
    if not options.alphabet and fallback.alphabet and parse_alphabet(fallback.alphabet).name == "custom":
        options = replace(options, alphabet=fallback.alphabet)  # which cannot be recognised
    alphabet, aliases = _load_alphabet(options)
    records = read_records(path, alphabet, options.format, progress, options.scores or options.rank_by)
    records = _finish(records, Step("file", f"Sequences were read from {path.name}", {"file": str(path.absolute())}))
    if options.genome:
        if not records.origins:
            raise ParameterError("genome", f"{path.name} holds sequences, and their names give no genome coordinates")
        genome = open_genome(options.genome)
        step = replace(records.history[0], values={**records.history[0].values, "genome": str(genome.path)})
        records = _add_genome_control(replace(records, kind="peaks", history=(step,)), genome)
    return _keep_top(_resolve_aliases(records, aliases), options)


def parse_set(text: str, options: ReadOptions) -> Records:
    alphabet, aliases = _load_alphabet(options)
    records = parse_records(text, "The text", alphabet, options.format, None, options.scores)
    return _resolve_aliases(_finish(records, Step("paste", "Sequences were pasted in")), aliases)


def _finish(records: Records, step: Step) -> Records:
    scored = "" if records.scores is None else f", each with its {records.score_name}"
    return records.after(replace(step, text=f"{step.text}{scored}."))


def is_gene_list(path: Path) -> bool:
    """Where an annotation comes with a file that may also hold peaks or sequences."""
    if not path.is_file():
        return True
    head = read_head(path)
    if any(re.search(sign, head) for sign in _SIGNS_OF_SEQUENCES):
        return False
    return is_keyed_by_gene(head) or not is_peak_file(path)  # a table of genes may give their coordinates too


def _is_sequence_file(path: Path) -> bool:
    """Or a list of single words, for which the reader of sequences has the better advice."""
    if not path.is_file():
        return False
    head = read_head(path)
    return detect_format(head) is not None or not re.search(r"\S[\t,; ]+\S", head)


def _read_peaks(path: Path, options: ReadOptions) -> Records:
    table = read_intervals(path, options.origin, options.rank_by or options.scores)
    genome = _open_genome(options, f"{path.name} holds peaks; give the genome that they lie in")
    alphabet, aliases = _load_alphabet(options)
    records = cut_peaks(table, path, genome, flank=options.flank, top=options.top, alphabet=alphabet)
    if (options.rank_by or options.scores) and records.scores is None and len(table.intervals) > 1:
        raise ParameterError("rank_by" if options.rank_by else "scores", records.why_unscored.partition(";")[0])
    return _add_genome_control(_resolve_aliases(records, aliases), genome)


def _read_genes(path: Path, options: ReadOptions) -> Records:
    from motiftui.datasets.promoters import Region, cut_gene_regions

    options.refuse("flank origin format", "does not apply to a list of genes")
    if options.region != "promoter":
        options.refuse("upstream downstream", "applies to promoters, not to UTRs")
    upstream = _UPSTREAM if options.upstream is None else options.upstream
    downstream = _DOWNSTREAM if options.downstream is None else options.downstream
    if upstream + downstream == 0:
        raise ParameterError("upstream", "cannot be 0 if downstream is")
    genes = read_gene_list(path, options.scores or options.rank_by)
    genome = _open_genome(options, "is needed to cut the genes' sequences from")
    alphabet, aliases = _load_alphabet(options)
    annotation, region = Path(options.annotation or "").expanduser(), Region(options.region, upstream, downstream)
    records = cut_gene_regions(genes, path, annotation, genome, region, alphabet)
    return _keep_top(_resolve_aliases(records, aliases), options)


def _open_genome(options: ReadOptions, why_needed: str) -> Genome:
    if not options.genome:
        raise ParameterError("genome", f"{why_needed} (import with --genome FASTA; the project then remembers it)")
    try:
        return open_genome(options.genome)
    except InputError as error:
        raise ParameterError("genome", str(error)) from error


def _add_genome_control(records: Records, genome: Genome) -> Records:
    """So that the genome's common words are not taken for motifs. More controls than targets add power."""
    from motiftui.datasets.genome_controls import draw_gc_matched  # imports numba

    if not records.alphabet.nucleic:
        return records
    mean_length = sum(map(len, records.letters)) / len(records)
    fewest = max(_FEWEST_CONTROLS, 2 * len(records), min(round(_CONTROL_LETTERS / mean_length), 20_000))
    with suppress(InputError):  # the genome has no room outside the peaks
        control = draw_gc_matched(records, genome, 1, fewest=fewest, max_letters=_MOST_CONTROL_LETTERS)
        if 2 * len(control) >= min(len(records), _FEWEST_CONTROLS):
            letters = orient(control.letters, [1] * len(control), records.alphabet)
            return replace(records, default_control=replace(control, letters=letters, notes=[]))
    return replace(
        records,
        notes=[
            *records.notes,
            "The genome has too little sequence outside the peaks for a control, so shuffled sequences will be used.",
        ],
    )


def _keep_top(records: Records, options: ReadOptions) -> Records:
    if options.top and records.scores is None:
        raise ParameterError("top", f"needs peaks or scores: {records.why_unscored or 'the file has neither'}")
    return keep_top(records, options.top) if options.top else records


def _load_alphabet(options: ReadOptions) -> tuple[Alphabet | None, dict[str, str]]:
    try:
        return load_alphabet(options.alphabet) if options.alphabet else (None, {})
    except InputError as error:
        raise ParameterError("alphabet", str(error).removeprefix("The alphabet ")) from error


def _resolve_aliases(records: Records, aliases: dict[str, str]) -> Records:
    if not aliases:
        return records
    symbols, letters = "".join(aliases), "".join(aliases.values())
    if not records.alphabet.case_sensitive:
        symbols, letters = symbols.upper() + symbols.lower(), letters.upper() + letters.lower()
    table = bytes.maketrans(symbols.encode(), letters.encode())
    return replace(records, letters=[each.translate(table) for each in records.letters])
