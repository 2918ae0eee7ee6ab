"""Searching sequences in this process."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.datasets.groups.records import group_records
from motiftui.datasets.reading import ReadOptions, read_set
from motiftui.formats.alphabets import load_alphabet
from motiftui.formats.motifs.libraries import check_library, load_library
from motiftui.formats.sequences.records import parse_records
from motiftui.formats.text import read_text
from motiftui.formats.writing.documents import site_documents
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.motif import Motif
from motiftui.model.results.report import Lengths
from motiftui.model.sets.records import Origin, Records
from motiftui.project.results.runs import LARGEST_EXTRA_FILE
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_threads
from motiftui.stats.comparison.naming import guess_group

Sequences = str | PathLike[str] | Mapping[str, Any] | Iterable[Any]


@dataclass(frozen=True, eq=False)
class Found:
    motifs: list[Motif]  # best first
    names: list[str]  # of the sequences, which `motif.sites["sequence"]` indexes
    notes: list[str]
    details: dict[str, Any]
    model: dict[str, NDArray[Any]] = field(default_factory=dict)  # what it fitted beyond its motifs
    lengths: Lengths = field(default=(), repr=False)  # of the sequences
    origins: list[Origin] | None = field(default=None, repr=False)  # where they were cut from a genome

    def sites(self, index: int = 0) -> list[dict[str, Any]]:
        """One motif's sites as rows, as in the JSON of `motiftui show`."""
        return site_documents(self.motifs[index].sites, self.names, self.lengths, self.origins)

    def _repr_svg_(self) -> str | None:
        """Its logos, in a notebook."""
        from motiftui.logos.figure import draw_motifs  # matplotlib is slow to import

        return draw_motifs(self.motifs, "svg").decode() if self.motifs else None


def find_motifs(
    sequences: Sequences,
    algorithm: str = NAMES[0],
    *,
    alphabet: str | None = None,
    genome: str | PathLike[str] | None = None,
    flank: int | None = None,
    **values: Any,
) -> Found:
    """Search in this process.

    `sequences`, and a `control`, are a file's path, a mapping from names to sequences, or a list of strings or of
    Biopython records. A `tree` is a file's path, and a `run` is an earlier Found. A file of peaks is cut from
    the `genome`, as by `motiftui import`.
    """
    # These import numba, which reading a project does without.
    from motiftui.algorithms.search import run_method
    from motiftui.workers.annotate import annotate_motifs

    peaks = ReadOptions.parse({"genome": genome and fspath(genome), "flank": flank})
    records, spec = read_sequences(sequences, alphabet, peaks), spec_of(algorithm)
    targets = group_records(records).encoded()
    sources = {each.name: each.option.source for each in spec.parameters() if each.option.source}
    inputs = {name: values[name] for name in sources if values.get(name) is not None}
    parameters = spec.parse(values | dict.fromkeys(inputs, "given")).prepared(targets.shape)
    if parameters.library:
        check_library(parameters.library, targets.alphabet)
    context = Context(allowed_threads(parameters.threads))
    for name, value in inputs.items():
        if sources[name] == "set":
            context.sets[name] = group_records(read_sequences(value, targets.alphabet.definition, peaks)).encoded()
        elif sources[name] == "file":
            context.texts[name] = read_text(value, LARGEST_EXTRA_FILE)
        elif isinstance(value, Found):
            context.motifs[name] = value.motifs
        else:
            raise ParameterError(name, "must be what find_motifs or read_run gave")
    result = run_method(algorithm, targets, parameters, context)
    library = load_library(parameters.library) if parameters.library else None
    group = guess_group(genome, records.origins)
    motifs, _ = annotate_motifs(result.motifs, targets, context, parameters, library, group)
    return Found(motifs, records.names, result.notes, result.details, result.model, targets.lengths, records.origins)


def read_sequences(sequences: Sequences, alphabet: str | None, peaks: ReadOptions | None = None) -> Records:
    if isinstance(sequences, str | PathLike):
        return read_set(Path(sequences), ReadOptions(alphabet=alphabet), peaks)
    chosen = load_alphabet(alphabet)[0] if alphabet else None
    pairs = (
        sequences.items() if isinstance(sequences, Mapping) else ((getattr(each, "id", ""), each) for each in sequences)
    )
    entries = []
    for number, (name, each) in enumerate(pairs, 1):
        letters = getattr(each, "seq", each)
        if letters is None or isinstance(letters, Real):  # a table's empty cell, which would be read as NONE or NAN
            raise InputError(f"Sequence {number:,} is {letters}, not letters. Leave out those that are missing.")
        entries.append(f">{'_'.join(str(name).split())}\n{letters}\n")
    return parse_records("".join(entries), "The input", chosen, "fasta")
