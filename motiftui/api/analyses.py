"""Any analysis, in this process."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from os import PathLike, fspath
from os.path import exists
from pathlib import Path
from typing import Any

import numpy as np

from motiftui.analyses.exports import FOLDER, export_result, list_files, list_formats
from motiftui.analyses.inputs import SetContents
from motiftui.analyses.references import MotifReference
from motiftui.analyses.registry import options_of, part_of
from motiftui.api.search import Found, read_sequences
from motiftui.formats.motifs.biopython import from_biopython
from motiftui.formats.motifs.writers import motif_id
from motiftui.formats.writing.files import format_suffix, write_output
from motiftui.formats.writing.folders import write_folder
from motiftui.model.errors import ParameterError
from motiftui.model.motif import Motif
from motiftui.model.names.labelled import LabelledMotif
from motiftui.parameters import Parameter
from motiftui.project.project import Project
from motiftui.project.results.analyses import InMemory, analyse_here, request_analysis


@dataclass(frozen=True, eq=False)
class Answer:
    kind: str
    result: Any = field(repr=False)  # the analysis's own dataclass
    files: tuple[str, ...] = field(default=(), repr=False)  # that it read

    def __repr__(self) -> str:
        return f"<{self.kind}: {part_of(self.kind, 'export').headline(self.result)}>"

    def json(self) -> Any:
        """What its command prints with --json."""
        return part_of(self.kind, "export").document(self.result)

    def rows(self) -> list[dict[str, Any]]:
        """Its table, as `pandas.DataFrame` takes it."""
        columns = part_of(self.kind, "export").table(self.result).columns
        values = [each.values.tolist() if isinstance(each.values, np.ndarray) else each.values for each in columns]
        return [dict(zip((each.key for each in columns), row, strict=True)) for row in zip(*values, strict=True)]

    def save(self, path: str | PathLike[str], format: str | None = None) -> None:
        """In any format that its command writes; by default, that of the suffix."""
        format, formats = format or format_suffix(fspath(path)), list_formats(self.kind)
        if FOLDER in formats and format in ("", FOLDER):
            write_folder(Path(path).expanduser(), list_files(self.kind, self.result), self.files)
            return
        if format not in formats:
            raise ParameterError("format", f"must be one of {', '.join(formats)}")
        write_output(Path(path).expanduser(), export_result(self.kind, self.result, format), self.files)


def analyse(kind: str, *arguments: Any, project: str | PathLike[str] | None = None, **values: Any) -> Answer:
    """As its command would, with the same arguments and options; but the result is not kept in the project.

    Besides what the command takes, motifs may be a Found, a Motif or Biopython's, or a list of any of these. Sequences
    may be a mapping from names to sequences, or a list of strings or of Biopython records.
    """
    spec, opened, memory = options_of(kind), Project(None if project is None else fspath(project)), InMemory()
    parameters = {each.name: each for each in spec.parameters()}
    words = {}
    for name, value in (spec.assign_arguments(arguments, values) | values).items():
        if name in parameters and parameters[name].option.source and value is not None:
            given = _list_inputs(opened, value) if parameters[name].many else [value]
            named = [_name_input(parameters[name], each, memory) for each in given]
            value = named if parameters[name].many else named[0]
        words[name] = value
    request = request_analysis(opened, kind, words, memory=memory)
    return Answer(kind, analyse_here(opened, request, memory=memory), tuple(request.files()))


def make_function(kind: str) -> Callable[..., Answer]:
    def function(*arguments: Any, **values: Any) -> Answer:
        return analyse(kind, *arguments, **values)

    spec = options_of(kind)
    options = "\n".join(f"{each.name}: {each.option.help}" for each in spec.parameters())
    function.__name__ = function.__qualname__ = kind
    function.__doc__ = f"{kind}({', '.join(spec.arguments)}, ...): {spec.summary} See `analyse`.\n\n{options}"
    return function


def _list_inputs(project: Project, value: Any) -> list[Any]:
    """Of an option that takes several. A list of strings is one set's sequences, unless each names a set or a file."""

    def names_set(item: Any) -> bool:
        return isinstance(item, PathLike) or (isinstance(item, str) and bool(exists(item) or project.sets.find(item)))

    inputs: list[Any] = []
    for each in value if isinstance(value, tuple) else [value]:
        inputs += each if isinstance(each, list | tuple) and each and all(map(names_set, each)) else [each]
    return inputs


def _name_input(parameter: Parameter, value: Any, memory: InMemory) -> str:
    """A word for it, under which an object is put in `memory`."""
    if isinstance(value, str | int | PathLike):
        return str(value) if isinstance(value, int) else fspath(value)
    if parameter.option.source == "motifs" and isinstance(value, list | tuple) and any(map(_is_source, value)):
        return ",".join(_name_input(parameter, each, memory) for each in value)
    if parameter.option.source == "motifs":
        word = f"<motifs {len(memory.motifs) + 1}>"
        memory.motifs[word] = MotifReference(_label_motifs(parameter, value))
    elif parameter.option.source == "set":
        word = f"<sequences {len(memory.sets) + 1}>"
        memory.sets[word] = SetContents(read_sequences(value, None).encoded(), None, "")
    else:
        raise ParameterError(parameter.name, f"must be a name or a path, not a {type(value).__name__}")
    return word


def _is_source(item: Any) -> bool:
    """Of motifs, and not a motif itself."""
    return isinstance(item, str | int | PathLike | Found)


def _label_motifs(parameter: Parameter, value: Any) -> list[LabelledMotif]:
    given = value.motifs if isinstance(value, Found) else value
    items = list(given) if isinstance(given, Iterable) and not hasattr(given, "counts") else [given]
    if not items:
        raise ParameterError(parameter.name, "holds no motifs")
    motifs = [each if isinstance(each, Motif) else from_biopython(each) for each in items]
    return [LabelledMotif(motif_id(number, motif), motif) for number, motif in enumerate(motifs, 1)]
