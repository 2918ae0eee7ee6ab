"""One call of sbatch, as a directory: the runs that it holds, sbatch's answer and each job's output.

It is written before sbatch is called, so a supervisor that takes over can find out what became of the call.
"""

import fcntl
import json
import os
import re
import secrets
import shlex
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from motiftui.workers.files import open_within, read_within, text_within, write_atomically
from motiftui.workers.processes import python_command
from motiftui.workers.slurm import commands as slurm
from motiftui.workers.slurm.options import SlurmOptions

_SCRIPT = """\
#!/bin/sh
cd {home} || exit
exec >>"{batch}/{job}.out" 2>&1
set -- {runs}
shift "${{SLURM_ARRAY_TASK_ID:-0}}"
{worker} "$1" && exit
status=$?
echo "The worker ended with status $status."
exit $status
"""


class Batch:
    def __init__(self, path: Path) -> None:
        manifest = json.loads(read_within(path / "runs.json"))
        self.path, self.name = path, path.name.replace("batch", "motiftui")
        self.user, self.sent = int(manifest["user"]), float(manifest["sent"])
        self.places = {run: place for place, run in enumerate(manifest["runs"])}  # by the run directory's name
        self._id: str | None = None

    @classmethod
    def every(cls, home: Path, known: Sequence["Batch"]) -> list["Batch"]:
        loaded, found = {batch.path.name: batch for batch in known}, []
        for name in os.listdir(home):
            if re.fullmatch(r"batch-[0-9a-f]+", name) and (name in loaded or not (home / name).is_symlink()):
                with suppress(FileNotFoundError, ValueError, TypeError, KeyError):  # never sent
                    found.append(loaded.get(name) or cls(home / name))
        return found

    @classmethod
    def send(cls, home: Path, runs: Sequence[str], options: SlurmOptions) -> "Batch":
        path = home / f"batch-{secrets.token_hex(6)}"
        path.mkdir()
        manifest = {"user": os.getuid(), "sent": time.time(), "runs": runs}
        write_atomically(path / "runs.json", json.dumps(manifest).encode())
        batch = cls(path)
        worker = shlex.join(python_command("motiftui.workers.worker"))
        job = "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" if len(runs) > 1 else "$SLURM_JOB_ID"
        script = _SCRIPT.format(
            home=shlex.quote(str(home)), batch=path.name, job=job, runs=shlex.join(runs), worker=worker
        )
        with open_within(path / "reply", "ab") as reply, open_within(path / "complaint", "ab") as complaint:
            fcntl.flock(reply, fcntl.LOCK_EX)  # sbatch inherits it
            slurm.submit(batch.name, path, script, len(runs), options, reply, complaint)
        return batch

    @property
    def sending(self) -> bool:
        """Whether the sbatch of a supervisor that has died is still at work."""
        try:
            with open_within(self.path / "reply") as reply:
                fcntl.flock(reply, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    @property
    def id(self) -> str | None:
        """From sbatch's reply, which a site may add lines to; failing that, from a job that has started."""
        if self._id is None:
            replied = re.findall(r"^(\d+)(?:;\S+)?\n", text_within(self.path / "reply"), re.MULTILINE)
            self._id = next((job.partition("_")[0] for job in (*replied[::-1], *self.started())), None)
        return self._id

    def identify(self, job: str) -> None:
        """Write the reply that sbatch did not."""
        write_atomically(self.path / "reply", f"{job.partition('_')[0]}\n".encode())

    @property
    def complaint(self) -> str:
        return " ".join(text_within(self.path / "complaint").replace("sbatch: error:", "").split())

    def job(self, run: str) -> str:
        return f"{self.id}_{self.places[run]}" if len(self.places) > 1 else f"{self.id}"

    def started(self) -> set[str]:
        """The jobs that a node has opened an output file for. One listing spares a look at every run."""
        with suppress(OSError):
            return {name[:-4] for name in os.listdir(self.path) if re.fullmatch(r"\d+(_\d+)?\.out", name)}
        return set()

    def output(self, run: str) -> str:
        return text_within(self.path / f"{self.job(run)}.out").strip()

    def cancel(self, runs: Sequence[str]) -> None:
        """It may fail: a job that finds its run's directory gone ends at once."""
        with suppress(slurm.SlurmCommandError):
            slurm.cancel(self.name, None if len(runs) == len(self.places) else [self.places[run] for run in runs])

    def remove(self) -> None:
        (self.path / "runs.json").unlink(missing_ok=True)
        shutil.rmtree(self.path, ignore_errors=True)
