"""Kept results."""

from motiftui.analyses.registry import part_of
from motiftui.formats.writing.documents import Document
from motiftui.project.documents.jobs import job_document, progress_document
from motiftui.project.project import Project
from motiftui.project.results.kept import KeptResult


def result_summary(kept: KeptResult) -> Document:
    return {
        "id": kept.label,
        **job_document(kept),
        "kind": kept.kind,
        "headline": kept.headline,
        "output": kept.output,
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
