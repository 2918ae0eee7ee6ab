"""The parts that runs and kept results share."""

from motiftui.formats.writing.documents import Document
from motiftui.project.jobs.stored_job import StoredJob
from motiftui.workers.directory import Progress
from motiftui.workers.slurm.options import SlurmOptions


def job_document(job: StoredJob) -> Document:
    return {
        "name": job.name,
        "note": job.note,
        "status": job.status,
        "parameters": job.parameters,
        "version": job.version,
        "slurm": _slurm_document(job.slurm) if job.slurm else None,
        "job": job.job,
        "created": job.created,
        "started": job.started,
        "finished": job.finished,
        "seconds": job.seconds,
        "compile_seconds": job.compile_seconds,
        "error": job.error,
    }


def progress_document(progress: Progress | None) -> Document | None:
    return {"fraction": progress.fraction, "stage": progress.stage} if progress else None


def _slurm_document(options: SlurmOptions) -> Document:
    return {
        "partition": options.partition,
        "account": options.account,
        "time": options.time,
        "memory": options.memory,
        "cores": options.cores,
    }
