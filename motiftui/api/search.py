"""Searching sequences in this process."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.datasets.reading import ReadOptions, read_set
from motiftui.formats.alphabets import load_alphabet
from motiftui.formats.sequences.records import parse_records
from motiftui.formats.text import read_text
from motiftui.formats.writing.documents import site_documents
from motiftui.model.errors import ParameterError
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.project.results.runs import LARGEST_EXTRA_FILE
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_cores

Sequences = str | PathLike[str] | Mapping[str, Any] | Iterable[Any]


@dataclass(frozen=True, eq=False)
class Found:
    motifs: list[Motif]  # best first
    names: list[str]  # of the sequences, which `motif.sites["sequence"]` indexes
    notes: list[str]
    details: dict[str, Any]
    model: dict[str, NDArray[Any]] = field(default_factory=dict)  # what it fitted beyond its motifs

    def sites(self, index: int = 0) -> list[dict[str, Any]]:
        """One motif's sites as rows, as in the JSON of `motiftui show`."""
        return site_documents(self.motifs[index].sites, self.names, (), None)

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
    from motiftui.workers.annotate import score_run_motifs

    peaks = ReadOptions.parse({"genome": genome and fspath(genome), "flank": flank})
    targets, spec = encode_sequences(sequences, alphabet, peaks), spec_of(algorithm)
    sources = {each.name: each.option.source for each in spec.parameters() if each.option.source}
    inputs = {name: values[name] for name in sources if values.get(name) is not None}
    parameters = spec.parse(values | dict.fromkeys(inputs, "given")).prepared(targets.shape)
    context = Context(min(parameters.threads or allowed_cores(), allowed_cores()))
    for name, value in inputs.items():
        if sources[name] == "set":
            context.sets[name] = encode_sequences(value, targets.alphabet.definition, peaks)
        elif sources[name] == "file":
            context.texts[name] = read_text(value, LARGEST_EXTRA_FILE)
        elif isinstance(value, Found):
            context.motifs[name] = value.motifs
        else:
            raise ParameterError(name, "must be what find_motifs or read_run gave")
    result = run_method(algorithm, targets, parameters, context)
    motifs = score_run_motifs(result.motifs, targets, context, parameters)
    return Found(motifs, list(targets.names), result.notes, result.details, result.model)


def encode_sequences(sequences: Sequences, alphabet: str | None, peaks: ReadOptions | None = None) -> SequenceSet:
    if isinstance(sequences, str | PathLike):
        return read_set(Path(sequences), ReadOptions(alphabet=alphabet), peaks).encoded()
    chosen = load_alphabet(alphabet)[0] if alphabet else None
    pairs = (
        sequences.items() if isinstance(sequences, Mapping) else ((getattr(each, "id", ""), each) for each in sequences)
    )
    text = "".join(f">{'_'.join(str(name).split())}\n{getattr(each, 'seq', each)}\n" for name, each in pairs)
    return parse_records(text, "The input", chosen, "fasta").encoded()
