"""Which engine may serve this process. Every command runs this first, so it imports next to nothing."""

import hashlib
import os
import resource
import sys
from collections.abc import Iterator

_DEFAULT_IDLE_SECONDS = 180
_PACKAGES = ("motiftui", "store")
_ROOT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
# Python, the linker or a library reads these only as it starts. A child is given all the others afresh.
_START_UP_VARIABLES = (
    "PYTHON",
    "NUMBA_",
    "NPY_",
    "LD_",
    "LANG",
    "LC_",
    "HOME",
    "XDG_CACHE",
    "XDG_DATA",
    "KRB5",
    "MOTIFTUI_CACHE",
    "MOTIFTUI_WARM",
)
_PRIVILEGES = ("Uid", "Gid", "Groups", "Cap", "NoNewPrivs", "Seccomp", "Mems_allowed:")


def idle_seconds() -> int:
    """How long an engine waits for another command. With 0 there is none."""
    if sys.platform != "linux" or sys._xoptions or sys.warnoptions or sys.flags.optimize or sys.flags.isolated:
        return 0  # a fork is unsafe on macOS, and an engine would not have the interpreter's flags
    value = os.environ.get("MOTIFTUI_WARM_SECONDS", "")
    return min(int(value), 86_400) if value.isdecimal() else _DEFAULT_IDLE_SECONDS


def hash_surroundings() -> str:
    """All that a process inherits and cannot be given later: its install, privileges, limits, cgroup and container."""
    status = [line for line in _read("/proc/self/status").splitlines() if line.startswith(_PRIVILEGES)]
    return _hash(
        sys.executable,
        _ROOT,
        [path for path in _import_path() if path != _ROOT],
        sorted(item for item in os.environ.items() if item[0].startswith(_START_UP_VARIABLES)),
        status,
        _read("/proc/self/cgroup"),
        _read("/proc/self/attr/current"),
        [os.readlink(f"/proc/self/ns/{name}") for name in sorted(os.listdir("/proc/self/ns"))],
        os.stat("/")[1:3],
        [resource.getrlimit(getattr(resource, name)) for name in dir(resource) if name.startswith("RLIMIT_")],
        os.getpriority(os.PRIO_PROCESS, 0),
        os.sched_getscheduler(0),
    )


def hash_code() -> str:
    """It changes with any edit to our sources, and whenever a package is installed, upgraded or removed."""
    sources = sorted(each for package in _PACKAGES for each in _list_sources(os.path.join(_ROOT, package)))
    installs = [path for path in _import_path() if path.endswith("-packages") and os.path.isdir(path)]
    return _hash(sys.version, sources, [os.stat(path).st_ctime_ns for path in installs])


def current_umask() -> int:
    for line in _read("/proc/self/status").splitlines():
        if line.startswith("Umask:"):
            return int(line.split()[1], 8)
    os.umask(umask := os.umask(0o077))  # which other threads would feel meanwhile
    return umask


def _import_path() -> list[str]:
    """Without the script's folder, or the current one."""
    return sys.path if sys.flags.safe_path else sys.path[1:]


def _list_sources(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                status = entry.stat()
                yield entry.path, status.st_ctime_ns, status.st_size
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _list_sources(entry.path)


def _read(path: str) -> str:
    try:
        with open(path, errors="replace") as handle:
            return handle.read()
    except OSError:  # not every kernel has it
        return ""


def _hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]
