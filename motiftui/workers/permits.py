"""Proof that a worker's own user asked for the files that an analysis reads and writes outside the project.

A project may be shared, or may have come from someone else, so what it says is no such proof. A permit is a file beside
the job's directory that only that user can have written, and that a copy or an archive cannot carry over.
"""

import hashlib
import os
from pathlib import Path

from motiftui.workers.files import open_within

NOT_PERMITTED = "It uses files outside the project, and was queued by another user or in another place. Rerun it."


def permit_name(token: int) -> str:
    return f"permit-{token:x}"


def write_permit(path: Path, request: bytes) -> None:
    with open_within(path, "xb") as handle:
        os.fchmod(handle.fileno(), 0o600)
        handle.write(_seal(os.fstat(handle.fileno()), request))


def is_permitted(path: Path, request: bytes) -> bool:
    try:
        with open_within(path) as handle:
            status = os.fstat(handle.fileno())
            own = status.st_uid == os.geteuid() and not status.st_mode & 0o022
            return own and handle.read(100) == _seal(status, request)
    except OSError:
        return False


def _seal(status: os.stat_result, request: bytes) -> bytes:
    return hashlib.sha256(f"{status.st_ino}\n".encode() + request).digest()
