"""Gathering what an export holds, and saving a file safely."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from motiftui.algorithms.registry import spec_of
from motiftui.formats.motifs.writers import motif_id
from motiftui.formats.sequences.fasta import write_fasta
from motiftui.formats.writing.files import write_output
from motiftui.model.errors import InputError
from motiftui.model.motif import Result
from motiftui.model.results.report import Member, Named, RunReport, site_texts
from motiftui.project.project import Project
from motiftui.project.results.compare import Comparison
from motiftui.project.results.runs import Run
from motiftui.project.sets.info import SetInfo
from motiftui.runtime.outputs import check_output
from motiftui.units import format_count


def export_set(project: Project, info: SetInfo, format: str = "fa") -> Iterator[bytes]:
    """As FASTA, the one format for sets."""
    return map(str.encode, write_fasta(project.sets.records(info)))


def save(project: Project, pieces: Iterable[bytes], file: str, inputs: Iterable[str] = ()) -> Path:
    """Never over one of `inputs`, a project, or a file that one of this project's sets was read from."""
    path = Path(file).expanduser()
    write_output(path, pieces, protected_files(project, inputs))
    return path


def check_destination(file: str, protected: Iterable[str], is_folder: bool = False) -> Path:
    """Before the work starts. Returns the absolute path."""
    path = Path(file).expanduser().absolute()
    check_output(path, protected)
    if is_folder:
        nearest = next(each for each in (path, *path.parents) if os.path.lexists(each))
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"Cannot write in {file}: {nearest} is {'read-only' if nearest.is_dir() else 'a file'}.")
        return path
    if path.is_dir():
        raise InputError(f"Cannot write {file}: it is a folder.")
    if not os.path.lexists(path) and not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {file}: its folder does not exist, or is read-only.")
    return path


def protected_files(project: Project, inputs: Iterable[str]) -> list[str]:
    """As absolute paths, which a worker can use."""
    named = [os.path.abspath(os.path.expanduser(each)) for each in inputs]
    return [*named, *(file for info in project.sets.all() for file in info.files)]


def load_report(project: Project, run: Run, with_texts: bool = False, rank: int | None = None) -> RunReport:
    """With a rank, of that motif alone. `with_texts` adds the letters of each site."""
    info, report = project.sets.get(run.set_id), project.runs.report(run)
    stored = [project.motifs.one((run.id, rank), with_sites=True)] if rank else project.motifs.of_run(run.id)
    motifs = [each.motif for each in stored]
    if rank:  # it keeps the name that it has among the others
        motifs[0] = replace(motifs[0], id=motif_id(rank, motifs[0]))
    sequences = project.sets.bare_sequences(info) if with_texts else None
    return RunReport(
        run.id,
        run.name,
        run.algorithm,
        run.set_name,
        run.parameters,
        spec_of(run.algorithm).describe_search(report.details, run.parameters),
        run.command,
        run.version,
        run.seconds,
        Result(motifs, report.notes, report.details),
        sequences.names if sequences else project.sets.names(info),
        project.sets.origins(info),
        [site_texts(sequences, each.motif.sites) for each in stored] if sequences else (),
        [
            [
                Named(match.id, match.name, match.log10_pvalue)
                for match in each.matches
                if each.factor and match.convincing
            ]
            for each in stored
        ],
        lengths=project.sets.lengths(info),
        status=run.status,
        history=[step.text for step in info.history],
        control_history=_describe_control(project, run),
    )


def _describe_control(project: Project, run: Run) -> list[str]:
    """One that came with the set is a step of the set's own history."""
    if (control := project.runs.control(run)) is None:
        return []
    size = format_count(control.summary.sequences, "sequence")
    return [f"The control was {control.name}, of {size}, made as follows.", *(step.text for step in control.history)]


def list_families(comparison: Comparison) -> list[list[Member]]:
    return [
        [
            Member(comparison.source_id(each.run), each.index, each.offset, each.strand, each.similarity, overlap)
            for each, overlap in zip(family.members, comparison.overlaps(family.members), strict=True)
        ]
        for family in comparison.families
    ]
