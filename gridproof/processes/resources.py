"""The cores and the memory that this process may use: the machine's, or less inside a container or a batch job."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from math import ceil
from pathlib import Path

MAX_JOBS = 256
#: The limit on memory, what is in use, and the prefix of the totals in `memory.stat`: in cgroup v2, then in v1.
_MEMORY_FILES = (("memory.max", "memory.current", ""), ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"))
_LEAST_MEMORY = 1 << 20
_READINGS_A_SECOND = 4


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, cores_granted() or cores)


def free_memory() -> int:
    """What can be spared, less a margin for growth between two measurements."""
    return _free_memory(int(time.monotonic() * _READINGS_A_SECOND))


@lru_cache(maxsize=1)
def _free_memory(moment: int) -> int:
    """A reading takes longer than a small solve does, so it serves for a moment."""
    import psutil

    free = min([psutil.virtual_memory().available, *memory_granted()])
    return max(int(free * 0.93), _LEAST_MEMORY)


@cache
def cores_granted(root: str = "/") -> int | None:
    """The tightest quota of processor time, rounded up to whole cores."""
    quotas = []
    for group in _groups(Path(root), "cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # no quota is written "max" in v2, and -1 in v1
                quota, period = (int(word) for file in files for word in (group / file).read_text().split())
                if quota > 0:
                    quotas.append(ceil(quota / period))
    return min(quotas, default=None)


def memory_granted(root: str = "/") -> Iterator[int]:
    """What each limit has left. Cached files count as free, since the system drops them when it must."""
    for group in _groups(Path(root), "memory"):
        for limit, in_use, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):
                left = int((group / limit).read_text()) - int((group / in_use).read_text())
                figures = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
                yield left + sum(int(figures.get(f"{prefix}{age}_file", 0)) for age in ("active", "inactive"))


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """This process's control group and all those around it, since each one's limit holds."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(name.lstrip("/"))
                yield from (root / "sys/fs/cgroup" / controllers / each for each in (group, *group.parents))
