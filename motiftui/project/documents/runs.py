"""Runs, sweeps and comparisons."""

from collections.abc import Sequence

from motiftui.analyses.evaluate.export import accuracy_document
from motiftui.formats.writing.documents import Document, naming_document, site_documents, strand_sign
from motiftui.project.documents.jobs import job_document, progress_document
from motiftui.project.documents.motifs import motif_document, score_document
from motiftui.project.project import Project
from motiftui.project.results.compare import Comparison, Member
from motiftui.project.results.motifs import StoredMotif
from motiftui.project.results.runs import Report, Run
from motiftui.project.results.sweeps import Sweep


def run_summary(run: Run) -> Document:
    return {
        "id": run.id,
        **job_document(run),
        "algorithm": run.algorithm,
        "set_id": run.set_id,
        "sweep_id": run.sweep_id,
        "checksum": run.checksum,
        "motif_count": run.motif_count,
        "consensus": run.consensus,
        "factor": run.factor,
        "log10_evalue": run.log10_evalue,
        "auroc": run.auroc,
        "held_out": run.held_out,
        "correlation": run.correlation,
        "set": run.set_name,
        "sweep": run.sweep_name,
        "seed": run.parameters["seed"],
    }


def log_document(run: Run, report: Report) -> Document:
    return run_summary(run) | {
        "notes": report.notes,
        "accuracy": accuracy_document(report.accuracy) if report.accuracy else None,
        "details": report.details,
        "log": report.log,
    }


def run_document(project: Project, run: Run) -> Document:
    progress = project.jobs.progress(run.id) if run.active else None
    return log_document(run, project.runs.report(run)) | {
        "progress": progress_document(progress),
        "command": run.command,
        "motifs": _motifs_with_sites(project, run, project.motifs.of_run(run.id)),
    }


def run_motif_document(project: Project, run: Run, stored: StoredMotif) -> Document:
    return {"run": run.id} | _motifs_with_sites(project, run, [stored])[0]


def sweep_summary(sweep: Sweep) -> Document:
    return {
        "id": sweep.id,
        "name": sweep.name,
        "created": sweep.created,
        "varied": sweep.varied,
        "counts": sweep.counts,
        "status": sweep.status,
    }


def sweep_document(project: Project, sweep: Sweep) -> Document:
    return sweep_summary(sweep) | {"runs": [run_summary(run) for run in project.sweeps.runs(sweep)]}


def comparison_document(comparison: Comparison) -> Document:
    families = []
    for family in comparison.families:
        leader = comparison.stored(family.leader)
        overlaps = zip(family.members, comparison.overlaps(family.members), strict=True)
        families.append(
            {
                "consensus": leader.motif.consensus,
                **naming_document(family.naming),
                "runs": [run.id for index in family.runs if (run := comparison.run_of(index))],
                "files": [file for index in family.runs if (file := comparison.file_of(index))],
                "members": [_member_document(comparison, member, overlap) for member, overlap in overlaps],
            }
        )
    summaries = [run_summary(run) for run in comparison.runs]
    return {
        "runs": summaries,
        "files": comparison.files,
        "differing_parameters": comparison.differing_parameters(),
        "families": families,
    }


def _member_document(comparison: Comparison, member: Member, overlap: float | None) -> Document:
    run, motif = comparison.run_of(member.run), comparison.stored(member).motif
    return {
        "run": run.id if run else None,
        "algorithm": run.algorithm if run else None,
        "file": comparison.file_of(member.run),
        "id": comparison.stored(member).label if run else motif.id,
        "rank": member.index + 1,
        "consensus": motif.consensus,
        "similarity": member.similarity,
        "offset": member.offset,
        "strand": strand_sign(member.strand),
        "site_overlap": overlap,
        "score": score_document(motif.score) if motif.score else None,
    }


def _motifs_with_sites(project: Project, run: Run, motifs: Sequence[StoredMotif]) -> list[Document]:
    if not motifs:
        return []
    info = project.sets.get(run.set_id)
    names, lengths, origins = project.sets.names(info), project.sets.lengths(info), project.sets.origins(info)
    return [
        motif_document(stored) | {"sites": site_documents(stored.motif.sites, names, lengths, origins)}
        for stored in motifs
    ]
