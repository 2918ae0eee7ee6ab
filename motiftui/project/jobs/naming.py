"""What a worker needs in order to name motifs. Its host may see neither the project nor the user's libraries."""

import hashlib
from pathlib import Path

from motiftui.formats.motifs.libraries import library_path
from motiftui.project.sets.sets import Sets
from motiftui.stats.comparison.naming import guess_group
from motiftui.workers.files import write_atomically

_PEAKS_SAMPLED = 100


def stage_library(reference: str | None, home: Path) -> str | None:
    """The name of a copy of the library's file, which the runs in `home` share. None where it has no file."""
    path = library_path(reference or "")
    if path is None or not path.is_file():
        return None
    status = path.stat()
    version = hashlib.sha256(repr((path, status.st_size, status.st_mtime_ns)).encode()).hexdigest()
    copy = home / f"library-{version[:32]}"
    if not copy.exists():
        write_atomically(copy, path.read_bytes())
    return copy.name


def guess_set_group(sets: Sets, set_id: int) -> str | None:
    info = sets.get(set_id)
    count = info.summary.sequences
    origins = sets.origins(info, list(range(0, count, count // _PEAKS_SAMPLED + 1))) or []
    return guess_group(Path(info.genome or "").name, {origin.chromosome for origin in origins})
