"""SLURM's commands, and what their answers mean."""

import os
import re
import subprocess
from collections.abc import Collection
from enum import Enum
from pathlib import Path
from typing import IO, NamedTuple

from motiftui.workers.slurm.options import SlurmOptions

ENDED = frozenset(
    ["BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"]
)

_TIMEOUT_SECONDS = 60
_CANCEL_TIMEOUT_SECONDS = 10
_SUBMIT_TIMEOUT_SECONDS = 300  # sbatch itself retries for two minutes while the cluster's queue is full
# These would filter or reshape an answer, or pass on the limits of the login node or of an enclosing job.
_UNWANTED = re.compile(
    r"(SQUEUE|SCANCEL|SACCT)_.*|SLURM_(?!(CONF|CONF_SERVER|JWT|CLUSTERS)$).*|SBATCH_(WAIT|ARRAY_INX|ERROR)|MOTIFTUI_CORES"
)


class SlurmCommandError(Exception):
    """A command failed, so nothing is known of the jobs."""


class Refusal(Enum):
    """Why sbatch gave no job id, by what it said."""

    # The texts are those of SLURM's slurm_errno.c and sbatch.c. sbatch may print several, so the order matters.
    # The job may have been accepted all the same. Silence means that sbatch was killed.
    IN_DOUBT = (
        r"timed out|Zero Bytes|(send|receive|shutdown) failure|Unexpected (message|missing socket)"
        r"|forced closed|delayed socket error|\A\s*\Z"
    )
    OUTAGE = (
        r"Unable to contact slurm controller|[Cc]onnection (failure|rejected|refused)|standby mode|Rate limit exceeded"
        r"|nodes are busy|ports are in use|Unable to connect to database"
    )
    ARRAY_TOO_LONG = r"Invalid job array specification"
    CLUSTER_FULL = r"MaxJobCount|job queue full|temporarily un(able|available)"  # of anyone's jobs
    QUEUE_FULL = r"Submit\w*Limit|MaxSubmit"  # of this user's or account's
    FINAL = r""

    @classmethod
    def of(cls, complaint: str) -> "Refusal":
        return next(refusal for refusal in cls if re.search(refusal.value, complaint))


class Job(NamedTuple):
    state: str
    reason: str = ""
    name: str = ""


def submit(
    name: str, folder: Path, script: str, size: int, options: SlurmOptions, reply: IO[bytes], complaint: IO[bytes]
) -> None:
    """sbatch writes its answer to the two files, so that it outlives us."""
    memory = options.memory.upper().removesuffix("B")
    flags = {
        "job-name": name,
        "chdir": folder,
        "output": _output(folder, size),
        "open-mode": "append",
        "array": f"0-{size - 1}" if size > 1 else None,
        "export": "ALL",
        "nodes": 1,
        "ntasks": 1,
        "cpus-per-task": options.cores,
        "mem": None if memory == "DEFAULT" else memory,
        "time": options.time,
        "partition": options.partition,
        "account": options.account,
    }
    command = ["sbatch", "--parsable", "--no-requeue", *(f"--{flag}={value}" for flag, value in flags.items() if value)]
    try:
        subprocess.run(
            command,
            input=os.fsencode(script),
            stdout=reply,
            stderr=complaint,
            cwd=folder,
            env=_environment(),
            timeout=_SUBMIT_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        complaint.write(b"sbatch timed out")
    except OSError as error:
        complaint.write(f"sbatch cannot be run here ({error.strerror}). Is this a cluster's login node?".encode())


def _output(folder: Path, size: int) -> str:
    """SLURM expands % anywhere in the path, and none where it has a backslash: then only the script writes the file."""
    return (
        os.devnull if "\\" in str(folder) else f"{str(folder).replace('%', '%%')}/{'%A_%a' if size > 1 else '%j'}.out"
    )


def queue(users: Collection[int]) -> dict[str, Job]:
    """These users' jobs by id, with those that ended in the last few minutes.

    Asking by user is one light request, and unlike asking by id it does not fail once a job has been forgotten.
    """
    owners = ",".join(map(str, sorted(users)))
    rows = _run_command(
        "squeue", "--noheader", "--all", "--array", "--states=all", f"--user={owners}", "--format=%i|%T|%r|%j"
    )
    return {row[0]: Job(*row[1:4]) for row in rows if len(row) >= 4}


def history(ids: Collection[str]) -> dict[str, Job]:
    """Of jobs that have left the queue. Empty at a site that keeps no accounts."""
    arrays = ",".join(sorted({id.partition("_")[0] for id in ids}))
    try:
        rows = _run_command(
            "sacct", "--noheader", "--parsable2", "--allocations", f"--jobs={arrays}", "--format=JobID,State"
        )
    except SlurmCommandError:
        return {}
    return {row[0]: Job(row[1].partition(" ")[0]) for row in rows if len(row) == 2}  # as in "CANCELLED by 1000"


def cancel(name: str, tasks: Collection[int] | None) -> None:
    """The job of this name, or some of its tasks.

    It is looked up first, as an old id may have gone to another job. scancel's own filter by name will not do: with
    it, one waiting task takes the rest of its array along.
    """
    rows = _run_command(
        "squeue", "--noheader", "--all", f"--name={name}", "--format=%F", timeout=_CANCEL_TIMEOUT_SECONDS
    )
    chosen = "" if tasks is None else f"_[{','.join(map(str, tasks))}]"
    if ids := sorted({f"{row[0]}{chosen}" for row in rows if row[0].isdecimal()}):
        _run_command("scancel", "--quiet", *ids, timeout=_CANCEL_TIMEOUT_SECONDS)


def _run_command(*command: str, timeout: float = _TIMEOUT_SECONDS) -> list[list[str]]:
    try:
        done = subprocess.run(command, input=b"", capture_output=True, env=_environment(), timeout=timeout)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SlurmCommandError(f"{command[0]}: {getattr(error, 'strerror', 'timed out')}") from error
    if done.returncode:
        raise SlurmCommandError(" ".join(done.stderr.decode(errors="replace").split()))
    return [line.strip().split("|") for line in done.stdout.decode(errors="replace").splitlines()]


def _environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not _UNWANTED.fullmatch(name)}
    if "SBATCH_CLUSTERS" in kept:  # the other commands must look where sbatch sends
        kept["SLURM_CLUSTERS"] = kept["SBATCH_CLUSTERS"]
    return kept | {"OPENBLAS_NUM_THREADS": "1"}
