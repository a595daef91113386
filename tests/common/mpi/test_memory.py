import resource
from types import SimpleNamespace

import pytest

from subdue_dist.common.mpi import memory

MB = 1 << 20
TWO_OF_THREE_HERE = SimpleNamespace(allgather=lambda node: [node, node, f"not {node}"])


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """A machine of 1,024 MB without limits."""
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr("os.sysconf", lambda name: 1 << 15)
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (resource.RLIM_INFINITY,) * 2)
    for name in ("MEM_PER_NODE", "MEM_PER_CPU", "CPUS_ON_NODE"):
        monkeypatch.delenv(f"SLURM_{name}", raising=False)


@pytest.mark.parametrize(
    ("groups", "files", "share"),
    [
        ("0::/", {"memory.max": "max"}, 512),
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": 100 * MB}, 50),
        ("4:memory:/job\n3:cpu:/\n0::/", {"memory/job/memory.limit_in_bytes": 60 * MB}, 30),
        ("4:memory:/docker/a", {"memory/memory.limit_in_bytes": 80 * MB}, 40),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 512),
    ],
)
def test_the_ranks_of_a_node_share_a_cgroup(tmp_path, groups, files, share):
    for name, text in (files | {"cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory.memory_per_rank(TWO_OF_THREE_HERE) == share * MB


@pytest.mark.parametrize(
    ("variables", "share"),
    [
        ({"MEM_PER_NODE": 200}, 100),
        ({"MEM_PER_NODE": 0}, 512),
        ({"MEM_PER_CPU": 30, "CPUS_ON_NODE": 4}, 60),
    ],
)
def test_they_share_what_slurm_grants(monkeypatch, variables, share):
    for name, value in variables.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    assert memory.memory_per_rank(TWO_OF_THREE_HERE) == share * MB


def test_each_has_its_own_rlimit(monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (90 * MB, resource.RLIM_INFINITY))
    assert memory.memory_per_rank(TWO_OF_THREE_HERE) == 90 * MB
