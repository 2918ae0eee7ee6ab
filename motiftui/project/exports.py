"""Gathering what an export holds, and saving a file safely."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from motiftui.algorithms.registry import spec_of
from motiftui.formats.motifs.writers import motif_id
from motiftui.formats.sequences.fasta import write_fasta
from motiftui.model.motif import Result
from motiftui.model.report import Member, Named, RunReport, site_texts
from motiftui.project.project import Project
from motiftui.project.results.compare import Comparison
from motiftui.project.results.runs import Run
from motiftui.project.sets.sets import SetInfo
from motiftui.runtime.outputs import open_output


def export_set(project: Project, info: SetInfo, format: str = "fa") -> Iterator[bytes]:
    """As FASTA, the one format for sets."""
    return map(str.encode, write_fasta(project.sets.records(info)))


def save(project: Project, pieces: Iterable[bytes], file: str, inputs: Iterable[str] = ()) -> Path:
    """Never over one of `inputs`, a project, or a file that one of this project's sets was read from."""
    path = Path(file).expanduser()
    with open_output(path, protected_files(project, inputs)) as handle:
        handle.writelines(pieces)
    return path


def protected_files(project: Project, inputs: Iterable[str]) -> list[str]:
    return [*inputs, *(file for info in project.sets.all() for file in info.files)]


def save_as(project: Project, make: Callable[[str], Iterable[bytes]], format: str, file: str) -> Path:
    return save(project, make(format), file)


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
    )


def list_families(comparison: Comparison) -> list[list[Member]]:
    return [
        [
            Member(comparison.runs[each.run].id, each.index, each.offset, each.strand, each.similarity, overlap)
            for each, overlap in zip(family.members, comparison.overlaps(family.members), strict=True)
        ]
        for family in comparison.families
    ]
