"""How many cores this process may use."""

import math
import os
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_QUOTA_FILES = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")  # version 2 has the first, and version 1 the others


def allowed_cores() -> int:
    """The least of the CPU affinity, the cgroup quota, the SLURM allocation and $MOTIFTUI_CORES."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for name in ("MOTIFTUI_CORES", "SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"):
        if (value := os.environ.get(name, "")).isdecimal():
            limits.append(int(value))
    return max(1, min(*limits, *cgroup_quotas(_read(Path("/proc/self/cgroup")).splitlines(), _CGROUPS), 1024))


def allowed_threads(asked: int | None) -> int:
    """As many as were asked for, within the allowed cores; by default, all of those."""
    return min(asked, allowed_cores()) if asked else allowed_cores()


def cgroup_quotas(membership: list[str], root: Path) -> list[int]:
    """In cores, of each group that holds this process, in either version of cgroups."""
    quotas = []
    for line in membership:
        _, controllers, group = line.split(":", 2)
        for folder in (Path(group), *Path(group).parents):
            place = root / controllers / folder.relative_to("/")
            quota = [word for name in _QUOTA_FILES for word in _read(place / name).split()]
            if len(quota) == 2 and quota[0].isdecimal():
                quotas.append(math.ceil(int(quota[0]) / int(quota[1])))
    return quotas


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
