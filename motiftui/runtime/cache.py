"""Where things that can be made again are kept, until they have gone unused for a month."""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

_DAY = 86_400
_UNUSED_DAYS = 30
# Only what we have named is ever removed, since $MOTIFTUI_CACHE may be a folder with other things in it.
_ENTRY_NAMES = {
    "kernels": r".+-[0-9a-f]{32}\.(kernel|[0-9a-f]{32})|\w+-[0-9a-f]{16}",  # whole, half written, or a folder of 0.1
    "genomes": r"[0-9a-f]{24}\.(fai|gzi)",
    "warm": r"[\w-]+-[0-9a-f]{16}",
}


def cache_folder(*parts: str) -> Path:
    return Path(os.environ.get("MOTIFTUI_CACHE") or platformdirs.user_cache_dir("motiftui"), *parts)


def mark_used(entry: Path) -> None:
    """Call it before reading an entry, to keep that from being pruned. Many file systems record no reads."""
    with suppress(OSError):
        if time.time() - entry.stat().st_mtime > _DAY:
            os.utime(entry)


def prune_cache() -> None:
    """At most once a day. Age alone decides: other versions, and other kinds of CPU, may share the folder."""
    stamp = cache_folder("kernels", "pruned")
    with suppress(OSError):
        if stamp.exists() and time.time() - stamp.stat().st_mtime < _DAY:
            return
        stamp.touch()
    for folder, names in _ENTRY_NAMES.items():
        for entry in cache_folder(folder).glob("*"):
            if re.fullmatch(names, entry.name):
                _remove_if_unused(entry)


def _remove_if_unused(entry: Path) -> None:
    with suppress(OSError):  # it has gone already, or is another user's
        if time.time() - _last_use(entry) < _UNUSED_DAYS * _DAY:
            return
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()


def _last_use(entry: Path) -> float:
    status = entry.stat()
    if entry.is_dir():  # listing a folder is no use of it
        return max([status.st_mtime, *map(_last_use, entry.iterdir())])
    return max(status.st_mtime, status.st_atime)
