"""Kept results."""

from motiftui.analyses.registry import part_of
from motiftui.formats.documents import Document
from motiftui.project.documents.runs import progress_document, slurm_document
from motiftui.project.project import Project
from motiftui.project.results.kept import KeptResult


def result_summary(kept: KeptResult) -> Document:
    return {
        "id": kept.label,
        "kind": kept.kind,
        "name": kept.name,
        "note": kept.note,
        "status": kept.status,
        "headline": kept.headline,
        "parameters": kept.parameters,
        "output": kept.output,
        "version": kept.version,
        "slurm": slurm_document(kept.slurm) if kept.slurm else None,
        "job": kept.job,
        "created": kept.created,
        "started": kept.started,
        "finished": kept.finished,
        "seconds": kept.seconds,
        "compile_seconds": kept.compile_seconds,
        "error": kept.error,
    }


def result_log_document(project: Project, kept: KeptResult) -> Document:
    sets = [
        {"name": each.name, "id": each.id, "checksum": each.checksum or None, "path": each.path}
        for each in project.results.references(kept).all_sets()
    ]
    return result_summary(kept) | {"command": kept.command, "sets": sets, "log": project.results.log(kept)}


def result_document(project: Project, kept: KeptResult) -> Document:
    """Under "result", what the analysis's own command prints."""
    result = part_of(kept.kind, "export").document(project.results.load(kept)) if kept.status == "done" else None
    progress = progress_document(project.jobs.progress(kept.id, "result"))
    return result_log_document(project, kept) | {"progress": progress, "result": result}
