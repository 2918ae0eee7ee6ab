"""A job as a directory: all that passes between a worker and the rest of the program.

A job may be in flight during an upgrade, so the keys of its task and its outcome are fixed here.
"""

import fcntl
import json
import os
import shutil
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from motiftui.formats.storage.motifs import PackedMotif, match_from_json, match_to_json, pack_motifs, unpack_motifs
from motiftui.formats.storage.sequences import unpack_sequences
from motiftui.model.names.matches import Match
from motiftui.model.sequences import SequenceSet
from motiftui.workers.files import open_within, read_within, text_within, write_atomically

HEARTBEAT_SECONDS = 2
SILENCE_SECONDS = 120  # longer than a network file system may hide a heartbeat

Ending = Literal["done", "failed", "cancelled", "interrupted"]


@dataclass(frozen=True)
class Task:
    algorithm: str
    parameters: dict[str, Any]
    threads: int | None  # None: all that the worker's host allows
    # Files of sequences, which jobs share in the folder above, under "" for the target or a parameter's name.
    sets: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)  # the other inputs, in the job's own directory
    library: str | None = None  # a copy of the user's library that names the motifs, beside the sets
    analysis: bool = field(default=False, kw_only=True)  # `algorithm` then names one, and `sets` are under their ids
    genome_group: str | None = None  # the taxonomic group of the target's genome


@dataclass(frozen=True)
class Progress:
    fraction: float = 0.0
    stage: str = ""
    seconds: float = 0.0  # of searching, without compilation
    compiling: bool = False
    scores: list[float] = field(default_factory=list)
    best: list[list[float]] | None = None
    found: list[str] = field(default_factory=list)

    @property
    def seconds_left(self) -> float | None:
        if self.compiling or not 0.02 < self.fraction < 1 or self.seconds < 0.5:
            return None
        return self.seconds * (1 - self.fraction) / self.fraction


@dataclass(frozen=True)
class Outcome:
    status: Ending
    motifs: list[PackedMotif] = field(default_factory=list)
    matches: list[list[Match]] = field(default_factory=list)  # known motifs like each of the first few
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    bad_input: bool = False
    started: float | None = None
    finished: float = field(default_factory=time.time)
    seconds: float | None = None
    compile_seconds: float | None = None
    packed: bytes = b""  # an analysis's result, or a run's model
    headline: str = ""  # what an analysis found


@dataclass(frozen=True)
class JobDirectory:
    path: Path

    def stage(self, task: Task, files: dict[str, bytes]) -> None:
        stored = {
            "algorithm": task.algorithm,
            "parameters": task.parameters,
            "threads": task.threads,
            "sets": task.sets,
            "files": task.files,
            "analysis": task.analysis,
            "library": task.library,
            "genome_group": task.genome_group,
        }
        self.path.mkdir(exist_ok=True)
        for name, data in {**files, "task.json": json.dumps(stored).encode()}.items():
            write_atomically(self.path / name, data, durable=False)

    def task(self) -> Task:
        stored = json.loads(read_within(self.path / "task.json"))
        return Task(
            algorithm=stored["algorithm"],
            parameters=stored["parameters"],
            threads=stored["threads"],
            sets=stored["sets"],
            files=stored["files"],
            analysis=stored.get("analysis", False),
            library=stored.get("library"),
            genome_group=stored.get("genome_group"),
        )

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Held for as long as a worker has the job. Raises FileExistsError if one has had it before."""
        with open_within(self.path / "claim", "xb") as handle:
            with suppress(OSError):  # a compute node may lack locks; there the scheduler tells who is alive
                fcntl.flock(handle, fcntl.LOCK_EX)
            handle.write(socket.gethostname().encode())
            handle.flush()
            yield

    @property
    def claimed(self) -> bool:
        return (self.path / "claim").exists()

    def worker_alive(self) -> bool:
        """By its lock, which tells at once; by its heartbeat where the worker is on another host."""
        try:
            with open_within(self.path / "claim") as handle:
                host, silence = handle.read(), abs(time.time() - os.fstat(handle.fileno()).st_mtime)
                if host and host != socket.gethostname().encode():
                    return silence < SILENCE_SECONDS
                if not host and silence < HEARTBEAT_SECONDS:  # the worker is between making the file and locking it
                    return True
                fcntl.flock(handle, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def beat(self) -> None:
        os.utime(self.path / "claim")

    def cancel(self) -> None:
        with suppress(OSError):  # not staged yet, or gone already
            open_within(self.path / "cancel", "ab").close()

    @property
    def cancelled(self) -> bool:
        return (self.path / "cancel").exists()

    def write_progress(self, progress: Progress) -> None:
        write_atomically(self.path / "progress.json", json.dumps(asdict(progress)).encode(), durable=False)

    def progress(self) -> Progress | None:
        try:
            return Progress(**json.loads(read_within(self.path / "progress.json")))
        except (OSError, ValueError, TypeError):
            return None

    def append_log(self, line: str) -> None:
        with suppress(OSError), open_within(self.path / "log.txt", "ab") as handle:
            handle.write(f"{line}\n".encode(errors="replace"))

    def log(self) -> str:
        return text_within(self.path / "log.txt")

    def write_outcome(self, outcome: Outcome, name: Literal["result", "found"] = "result") -> None:
        """The file `found` holds the motifs so far, for a worker that dies before it has a result."""
        header = {
            "status": outcome.status,
            "matches": [[match_to_json(match) for match in matches] for matches in outcome.matches],
            "notes": outcome.notes,
            "details": outcome.details,
            "headline": outcome.headline,
            "error": outcome.error,
            "bad_input": outcome.bad_input,
            "started": outcome.started,
            "finished": outcome.finished,
            "seconds": outcome.seconds,
            "compile_seconds": outcome.compile_seconds,
        }
        if outcome.packed:
            write_atomically(self.path / "packed", outcome.packed)
        write_atomically(self.path / name, pack_motifs(outcome.motifs, **header, packed=bool(outcome.packed)))

    def outcome(self, name: Literal["result", "found"] = "result") -> Outcome | None:
        try:
            motifs, header = unpack_motifs(read_within(self.path / name))
            if header["status"] not in get_args(Ending):
                raise ValueError("it has no known status")
            return Outcome(
                motifs=motifs,
                status=header["status"],
                matches=[[match_from_json(match) for match in matches] for matches in header["matches"]],
                notes=header["notes"],
                details=header["details"],
                headline=header.get("headline", ""),
                error=header["error"],
                bad_input=header["bad_input"],
                started=header["started"],
                finished=header["finished"],
                seconds=header["seconds"],
                compile_seconds=header["compile_seconds"],
                packed=read_within(self.path / "packed") if header.get("packed") else b"",
            )
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, TypeError, KeyError) as error:
            return Outcome("failed", error=f"Its result cannot be read: {error}")

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


def read_shared_set(name: str) -> SequenceSet:
    """For a worker, whose current folder is its job's."""
    with Path("..", name).open("rb") as stream:
        return unpack_sequences(stream)
