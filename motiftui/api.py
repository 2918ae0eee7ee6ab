"""motiftui from Python: search sequences with no project, or read the runs of one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.formats.alphabets import load_alphabet
from motiftui.formats.documents import site_documents
from motiftui.formats.sequences.records import parse_records, read_records
from motiftui.formats.text import read_text
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.project.documents.runs import run_summary
from motiftui.project.project import Project
from motiftui.project.results.runs import LARGEST_EXTRA_FILE
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_cores

__all__ = ["ALGORITHMS", "Found", "InputError", "Motif", "find_motifs", "list_runs", "read_run"]

ALGORITHMS = NAMES

Sequences = str | PathLike[str] | Mapping[str, Any] | Iterable[Any]


@dataclass(frozen=True, eq=False)
class Found:
    motifs: list[Motif]  # best first
    names: list[str]  # of the sequences, which `motif.sites["sequence"]` indexes
    notes: list[str]
    details: dict[str, Any]

    def sites(self, index: int = 0) -> list[dict[str, Any]]:
        """One motif's sites as rows, as in the JSON of `motiftui show`."""
        return site_documents(self.motifs[index].sites, self.names, (), None)


def find_motifs(
    sequences: Sequences, algorithm: str = NAMES[0], *, alphabet: str | None = None, **values: Any
) -> Found:
    """Search in this process.

    `sequences`, and a `control`, are a file's path, a mapping from names to sequences, or a list of strings or of
    Biopython records. A `tree` is a file's path, and a `run` is an earlier Found.
    """
    # These import numba, which reading a project does without.
    from motiftui.algorithms.search import run_method
    from motiftui.workers.annotate import score_run_motifs

    targets, spec = _encode_sequences(sequences, alphabet), spec_of(algorithm)
    sources = {each.name: each.option.source for each in spec.parameters() if each.option.source}
    inputs = {name: values[name] for name in sources if values.get(name) is not None}
    parameters = spec.parse(values | dict.fromkeys(inputs, "given")).prepared(targets.shape)
    context = Context(min(parameters.threads or allowed_cores(), allowed_cores()))
    for name, value in inputs.items():
        if sources[name] == "set":
            context.sets[name] = _encode_sequences(value, targets.alphabet.definition)
        elif sources[name] == "file":
            context.texts[name] = read_text(value, LARGEST_EXTRA_FILE)
        elif isinstance(value, Found):
            context.motifs[name] = value.motifs
        else:
            raise ParameterError(name, "must be what find_motifs or read_run gave")
    result = run_method(algorithm, targets, parameters, context)
    motifs = score_run_motifs(result.motifs, targets, context, parameters)
    return Found(motifs, list(targets.names), result.notes, result.details)


def list_runs(project: str | PathLike[str] | None = None) -> list[dict[str, Any]]:
    """One row for each run, as in the JSON of `motiftui runs`."""
    return [run_summary(run) for run in _open_existing(project).runs.all()]


def read_run(run: int | str, project: str | PathLike[str] | None = None) -> Found:
    """By its id or its name."""
    opened = _open_existing(project)
    found = opened.runs.get(run)
    found.check_ended()
    report, names = opened.runs.report(found), opened.sets.names(opened.sets.get(found.set_id))
    notes = report.notes
    if found.status != "done":
        notes = [f"The run's status is {found.status}. {found.error or ''}".strip(), *notes]
    motifs = [stored.motif for stored in opened.motifs.of_run(found.id)]
    return Found(motifs, names, notes, report.details)


def _open_existing(path: str | PathLike[str] | None) -> Project:
    project = Project(None if path is None else fspath(path))
    if not project.path.exists():
        raise InputError(f"There is no project at {project.path}.")
    project.jobs.ensure_supervisor()
    return project


def _encode_sequences(sequences: Sequences, alphabet: str | None) -> SequenceSet:
    chosen = load_alphabet(alphabet)[0] if alphabet else None
    if isinstance(sequences, str | PathLike):
        return read_records(Path(sequences), chosen).encoded()
    pairs = (
        sequences.items() if isinstance(sequences, Mapping) else ((getattr(each, "id", ""), each) for each in sequences)
    )
    text = "".join(f">{'_'.join(str(name).split())}\n{getattr(each, 'seq', each)}\n" for name, each in pairs)
    return parse_records(text, "The input", chosen, "fasta").encoded()
