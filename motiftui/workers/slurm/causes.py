"""Why a SLURM job left no result, in words that say what to do."""

import re

from motiftui.workers.directory import Ending
from motiftui.workers.slurm.commands import Job
from motiftui.workers.slurm.options import SlurmOptions

# What a node writes in a job's output. It is all that is left where the queue has forgotten and no accounts are kept.
_OUTPUT_PATTERNS = {
    "OUT_OF_MEMORY": r"oom[-_]kill|[Ee]xceeded (job |step )?memory limit|Out Of Memory",
    "TIMEOUT": r"DUE TO TIME LIMIT",
    "NODE_FAIL": r"DUE TO NODE FAILURE",
    "PREEMPTED": r"DUE TO PREEMPTION",
    "CANCELLED": r"CANCELLED AT",
    "FAILED": r"The worker ended with status",
}
_CAUSES: dict[str, tuple[Ending, str]] = {
    "OUT_OF_MEMORY": ("failed", "ran out of memory (it asked for {memory}). Give it more with --memory."),
    "TIMEOUT": ("failed", "reached its time limit (it asked for {time}). Give it longer with --time."),
    "DEADLINE": ("failed", "could not end before its deadline."),
    "NODE_FAIL": ("interrupted", "was lost when its node failed."),
    "BOOT_FAIL": ("interrupted", "was lost when its node failed to start."),
    "PREEMPTED": ("interrupted", "was preempted by a job of higher priority."),
    "CANCELLED": ("cancelled", "was cancelled outside motiftui."),
}
_NEVER_STARTS = r"PartitionTimeLimit|\w+PerJob\w*|MaxMemPerLimit|BadConstraints|AccountNotAllowed"
_USUAL_WAITS = ("", "None", "Priority", "Resources", "JobArrayTaskLimit", "Prolog")


def state_in(output: str, reported: str) -> str:
    """Some sites enforce memory by cancelling the job, so for these states the output knows better."""
    if reported in _CAUSES and reported != "CANCELLED":
        return reported
    signs = [state for state, sign in _OUTPUT_PATTERNS.items() if re.search(sign, output)]
    return next((state for state in signs if state != "FAILED" or not reported), reported)


def cause(state: str, output: str, started: bool, options: SlurmOptions) -> tuple[Ending, str]:
    """The run's status, and the rest of a sentence that begins with the job."""
    if state in _CAUSES:
        status, words = _CAUSES[state]
        return status, words.format(memory=options.memory, time=options.time)
    if "status 137" in output:
        return "failed", "was killed, most likely because it ran out of memory. Give it more with --memory."
    if state == "FAILED" and not started:
        return "failed", "could not start. The compute nodes must be able to write in the project's folder."
    if state == "FAILED":
        return "failed", f"failed. {' '.join(output.splitlines()[-2:])[-300:]}".strip()
    if started:
        return "interrupted", "ended without a result, and SLURM has no record of why: its node may have been lost."
    return "interrupted", "left the queue without starting."


def never_starts(job: Job, options: SlurmOptions) -> bool:
    """SLURM accepts some jobs that break a limit, and keeps them for ever. With several partitions, one may suit."""
    one_partition = "," not in (options.partition or "")
    return job.state == "PENDING" and one_partition and bool(re.fullmatch(_NEVER_STARTS, job.reason))


def unusual_wait(job: Job) -> str:
    return (
        f"Waiting in SLURM's queue: {job.reason}" if job.state == "PENDING" and job.reason not in _USUAL_WAITS else ""
    )
