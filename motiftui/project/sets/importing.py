"""Making a set from a file, from pasted text or from another set."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from motiftui.formats.sequences.records import parse_records, read_records
from motiftui.model.alphabet import Alphabet, parse_alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.records import Records
from motiftui.model.sequences import SequenceSet
from motiftui.project.forms import DeriveOptions, ImportOptions
from motiftui.project.sets.sets import Progress, SetInfo, Sets

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".bgz")


def import_file(sets: Sets, file: str, options: ImportOptions, progress: Progress | None = None) -> SetInfo:
    """Sequences, or peaks with their genome."""
    from motiftui.formats.intervals.peaks import is_peak_file, read_peaks  # its library is slow to import

    path, report = Path(file).expanduser(), progress or (lambda fraction: None)
    if options.genome:
        records = read_peaks(path, options.genome, flank=options.flank, top=options.top)
    elif not options.format and is_peak_file(path):
        raise ParameterError("genome", f"{path.name} holds peaks; give the genome that they lie in (--genome FASTA)")
    elif options.flank or options.top:
        raise ParameterError("flank" if options.flank else "top", "applies to peaks, which need a genome")
    else:
        records = read_records(
            path, _parse_alphabet_option(options), options.format, lambda fraction: report(fraction / 2)
        )
    stem = Path(path.stem if path.suffix.lower() in _COMPRESSED else path.name).stem
    source = _describe_source(path)
    return sets.add(
        records, options.name, default_name=stem, source=source, progress=lambda part: report(0.5 + part / 2)
    )


def import_text(sets: Sets, text: str, options: ImportOptions) -> SetInfo:
    records = parse_records(text, "The text", _parse_alphabet_option(options), options.format)
    return sets.add(records, options.name, default_name="pasted", source="pasted")


def locate(sets: Sets, reference: str) -> SetInfo | Path:
    """A set of that name comes first, unless it was read from that very file, which may have changed."""
    info, path = sets.find(_make_printable(reference)), Path(os.path.expanduser(reference))
    is_file = os.path.exists(path) and not path.is_dir()
    if info and not (is_file and info.source == _describe_source(path)):
        return info
    if not is_file:
        names = ", ".join(each.name for each in sets.all()[-12:])
        message = f"{reference} is neither a file nor a set in the project."
        if names:
            message += f" Sets: {names}."
        raise InputError(message)
    return path


def find_or_import_set(sets: Sets, reference: str, progress: Progress | None = None) -> SetInfo:
    """A file is imported, unless the project has what it holds now."""
    found = locate(sets, reference)
    return import_file(sets, str(found), ImportOptions(), progress) if isinstance(found, Path) else found


def load_sequences(sets: Sets, reference: str) -> SequenceSet:
    """Without changing the project."""
    found = locate(sets, reference)
    return read_records(found).encoded() if isinstance(found, Path) else sets.sequences(found)


def load_control_set(sets: Sets, reference: str, alphabet: Alphabet) -> SetInfo:
    control = find_or_import_set(sets, reference)
    if not control.alphabet.suits(alphabet):
        raise InputError(f"{control.name} is {control.alphabet.name}, but the targets are {alphabet.name}.")
    return control


def derive_set(sets: Sets, parent: SetInfo, options: DeriveOptions) -> SetInfo:
    """The steps that are asked for, in the order of the options."""
    from motiftui.datasets import derive
    from motiftui.datasets.genome_controls import draw_gc_matched

    steps: list[tuple[str, Callable[[Records], Records]]] = []
    if count := options.top:
        steps.append((f"top{count}", lambda records: derive.keep_first(records, count)))
    if length := options.trim:
        steps.append((f"trim{length}", lambda records: derive.trim(records, length)))
    if options.mask_repeats:
        steps.append(("masked", derive.mask_repeats))
    if options.drop_duplicates:
        steps.append(("unique", derive.drop_duplicates))
    if options.shuffle:
        steps.append(("shuffled", lambda records: derive.shuffle(records, options.seed)))
    if genome := options.gc_matched:
        steps.append(("controls", lambda records: draw_gc_matched(records, genome, options.seed)))
    if not steps:
        raise InputError("Choose at least one step: top, trim, mask-repeats, drop-duplicates, shuffle or gc-matched.")
    records, notes = sets.records(parent), []
    for _, step in steps:
        records = step(records)
        notes += records.notes
    name = "-".join([parent.name, *(suffix for suffix, _ in steps)])
    return sets.add(
        replace(records, notes=notes), options.name, default_name=name, source=f"derived from {parent.name}"
    )


def _parse_alphabet_option(options: ImportOptions) -> Alphabet | None:
    try:
        return parse_alphabet(options.alphabet) if options.alphabet else None
    except InputError as error:
        raise ParameterError("alphabet", str(error).removeprefix("The alphabet ")) from error


def _describe_source(path: Path) -> str:
    return _make_printable(str(path.absolute()))


def _make_printable(name: str) -> str:
    return name.encode(errors="replace").decode()  # a file's name need not be valid UTF-8
