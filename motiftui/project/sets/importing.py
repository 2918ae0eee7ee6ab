"""Making sets from files and from pasted text."""

import glob
import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from motiftui.datasets.reading import ReadOptions, parse_set, read_set
from motiftui.formats.text import name_after_file, names_file
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.history import find_last_value
from motiftui.project.forms import ImportOptions
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.sets import NewSet, Progress, Sets

MOST_FILES = 1000

_READING_SHARE = 0.5  # of the progress bar


def expand_patterns(words: Sequence[str]) -> list[str]:
    """Each word that is no file's name, but a pattern such as peaks/*.bed, gives the files that match it."""
    files = []
    for word in map(os.path.expanduser, words):
        if os.path.exists(word) or not any(mark in word for mark in "*?["):
            files.append(word)
        elif matches := sorted(filter(os.path.isfile, glob.glob(word, recursive=True))):
            files += matches
        else:
            raise InputError(f"No file matches {word}.")
    if len(files) > MOST_FILES:
        raise InputError(f"That is {len(files):,} files: the limit is {MOST_FILES:,} at once.")
    return list(dict.fromkeys(files))


def import_files(
    sets: Sets,
    files: Sequence[str],
    options: ImportOptions,
    progress: Progress | None = None,
    committing: Callable[[], Any] | None = None,
    like: SetInfo | None = None,
) -> list[SetInfo]:
    """A set for each file; or none at all, if one cannot be read. `committing` is as in `Sets.add_all`."""
    if options.name and len(files) > 1:
        raise ParameterError("name", "applies to one file; several are named after their files")
    paths, fallback = [Path(file).expanduser() for file in files], options_for_file(sets, like)
    new_sets: list[NewSet] = []

    def report_reading(fraction: float) -> None:
        if progress:
            progress(_READING_SHARE * (len(new_sets) + fraction) / len(paths))

    def report_storing(fraction: float) -> None:
        if progress:
            progress(_READING_SHARE + (1 - _READING_SHARE) * fraction)

    for path, default_name in zip(paths, _name_after_files(paths), strict=True):
        report_reading(0)
        records = read_set(path, options, fallback, report_reading)
        new_sets.append(NewSet(records, options.name, default_name, _describe_source(path), library=options.library))
    return sets.add_all(new_sets, report_storing, committing)


def import_file(sets: Sets, file: str, options: ImportOptions, progress: Progress | None = None) -> SetInfo:
    return import_files(sets, [file], options, progress)[0]


def import_text(sets: Sets, text: str, options: ImportOptions) -> SetInfo:
    return sets.add(NewSet(parse_set(text, options), options.name, "pasted", "pasted", library=options.library))


def options_for_file(sets: Sets, like: SetInfo | None = None) -> ReadOptions:
    """The `fallback` of `read_set`: the project's genome, or for a control, how its targets were read."""
    if like is None:
        return ReadOptions(genome=sets.remembered_genome())
    return ReadOptions(
        genome=like.genome or sets.remembered_genome(),
        flank=find_last_value(like.history, "flank"),
        alphabet=like.alphabet.definition,
    )


def locate(sets: Sets, reference: str) -> SetInfo | Path:
    """A set of that name comes first, unless it was read from that very file, which may have changed."""
    info, path = sets.find(_make_printable(reference)), Path(os.path.expanduser(reference))
    is_file = names_file(reference)
    if info and not (is_file and info.source == _describe_source(path)):
        return info
    if not is_file:
        names = ", ".join(each.name for each in sets.all()[-12:])
        message = f"{reference} is neither a file nor a set in the project."
        if names:
            message += f" Sets: {names}."
        raise InputError(message)
    return path


def find_or_import_set(
    sets: Sets, reference: str, progress: Progress | None = None, like: SetInfo | None = None
) -> SetInfo:
    """A file is imported, unless the project has what it holds now."""
    found = locate(sets, reference)
    if isinstance(found, Path):
        return import_files(sets, [str(found)], ImportOptions(), progress, like=like)[0]
    return found


def load_sequences(sets: Sets, reference: str) -> SequenceSet:
    """Without importing a file."""
    found = locate(sets, reference)
    if isinstance(found, Path):
        return read_set(found, ReadOptions(), options_for_file(sets)).encoded()
    return sets.sequences(found)


def load_control_set(sets: Sets, reference: str, targets: SetInfo) -> SetInfo:
    control = find_or_import_set(sets, reference, like=targets)
    if not control.alphabet.suits(targets.alphabet):
        raise InputError(f"{control.name} is {control.alphabet.name}, but the targets are {targets.alphabet.name}.")
    return control


def _name_after_files(paths: Sequence[Path]) -> list[str]:
    """Files of one name, as a pipeline leaves in each sample's folder, take the folder's too."""
    stems = list(map(name_after_file, paths))
    folders = Counter(stem for stem, _ in {(stem, path.parent) for stem, path in zip(stems, paths, strict=True)})
    return [
        f"{path.absolute().parent.name}-{stem}" if folders[stem] > 1 else stem
        for stem, path in zip(stems, paths, strict=True)
    ]


def _describe_source(path: Path) -> str:
    return _make_printable(str(path.absolute()))


def _make_printable(name: str) -> str:
    return name.encode(errors="replace").decode()  # a file's name need not be valid UTF-8
