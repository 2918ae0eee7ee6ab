"""Making a set from a file, from pasted text or from another set."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from motiftui.formats.sequences.records import parse_records, read_records
from motiftui.model.alphabet import Alphabet, parse_alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.project.forms import ImportOptions
from motiftui.project.sets.sets import NewSet, Progress, SetInfo, Sets

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".bgz")


def import_file(sets: Sets, file: str, options: ImportOptions, progress: Progress | None = None) -> SetInfo:
    """Sequences, or peaks with their genome."""
    from motiftui.datasets.genome_controls import draw_gc_matched
    from motiftui.formats.intervals.peaks import is_peak_file, read_peaks  # its library is slow to import

    path, report = Path(file).expanduser(), progress or (lambda fraction: None)
    if options.genome:
        records = read_peaks(path, options.genome, flank=options.flank, top=options.top)
        records = replace(records, kind="peaks")
        with suppress(InputError):  # the genome has no room for controls
            control = draw_gc_matched(records, options.genome, 1, fewest=3000, max_letters=5_000_000)
            records = replace(records, default_control=control)
    elif not options.format and is_peak_file(path):
        raise ParameterError("genome", f"{path.name} holds peaks; give the genome that they lie in (--genome FASTA)")
    elif options.flank or options.top:
        raise ParameterError("flank" if options.flank else "top", "applies to peaks, which need a genome")
    else:
        records = read_records(
            path, _parse_alphabet_option(options), options.format, lambda fraction: report(fraction / 2)
        )
    stem = Path(path.stem if path.suffix.lower() in _COMPRESSED else path.name).stem
    new = NewSet(records, options.name, stem, _describe_source(path), library=options.library)
    return sets.add_all([new], lambda part: report(0.5 + part / 2))[0]


def import_text(sets: Sets, text: str, options: ImportOptions) -> SetInfo:
    records = parse_records(text, "The text", _parse_alphabet_option(options), options.format)
    return sets.add(NewSet(records, options.name, "pasted", "pasted", library=options.library))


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


def _parse_alphabet_option(options: ImportOptions) -> Alphabet | None:
    try:
        return parse_alphabet(options.alphabet) if options.alphabet else None
    except InputError as error:
        raise ParameterError("alphabet", str(error).removeprefix("The alphabet ")) from error


def _describe_source(path: Path) -> str:
    return _make_printable(str(path.absolute()))


def _make_printable(name: str) -> str:
    return name.encode(errors="replace").decode()  # a file's name need not be valid UTF-8
