"""How much memory a rank may use. Every guard against running out of it asks here."""

import math
import os
import platform
import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from subdue_dist.common.mpi.ranks import Ranks

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")
SLURM_VARIABLES = ("SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_CPUS_ON_NODE")
_MEGABYTE = 1 << 20


def memory_per_rank(ranks: Ranks) -> float:
    """This rank's share of the tightest limit, in bytes. All ranks call it together."""
    on_node = ranks.allgather(platform.node()).count(platform.node())
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    shared = min(physical, _slurm_limit(), *_cgroup_limits())
    return min([shared / on_node, *_process_limits()])


def _cgroup_limits() -> Iterator[int]:
    """A limit may be set on any ancestor. In a container only the root's files may be there."""
    lines = OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []
    for _, controllers, path in (line.split(":", 2) for line in lines):
        if not controllers:
            root, name = CGROUP_ROOT, "memory.max"  # version 2
        elif "memory" in controllers.split(","):
            root, name = CGROUP_ROOT / controllers, "memory.limit_in_bytes"
        else:
            continue
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # no such file, or "max"
                yield int((root / folder / name).read_text())


def _slurm_limit() -> float:
    """What the job has on this node. SLURM counts in megabytes, and 0 means all there is."""
    per_node, per_cpu, cpus = (
        int(value) if (value := os.environ.get(name, "")).isdecimal() else 0
        for name in SLURM_VARIABLES
    )
    return (per_node or per_cpu * cpus) * _MEGABYTE or math.inf


def _process_limits() -> list[int]:
    """`ulimit -v` and `ulimit -d` hold for each process alone."""
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [limit for limit in limits if limit != resource.RLIM_INFINITY]
