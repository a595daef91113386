import os
from operator import add
from types import SimpleNamespace

import numpy as np
import pytest

from subdue_dist.common.mpi import world
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.routing import Route
from tests.launching import on_ranks


def check_messages(comm):
    from subdue_dist.common.mpi import channel

    channel._LARGEST_CHUNK = 100_000
    ranks = Ranks(comm)
    assert ranks.allreduce([ranks.rank], add) == [*range(ranks.size)]
    for length in (0, 5, 300_000):
        sent = [np.arange(length) + 10 * ranks.rank + rank for rank in range(ranks.size)]
        for rank, values in enumerate(ranks.alltoall(sent)):
            values -= 10 * rank + ranks.rank
            assert np.array_equal(values, np.arange(length))
        keys = np.random.default_rng(ranks.rank).integers(1000, size=length, dtype=np.int32)
        route = Route(ranks, keys % ranks.size)
        arrived = route.send(keys)
        assert (arrived % ranks.size == ranks.rank).all()
        assert np.array_equal(route.reply(-arrived), -keys)
    assert ranks.close()


@pytest.mark.ranks
@pytest.mark.parametrize("single_copy", ["0", "1"])
def test_messages_of_any_size_arrive(single_copy):
    on_ranks(3, check_messages, MPIR_CVAR_CH4_CMA_ENABLE=single_copy)


@pytest.mark.parametrize(
    ("has_terminal", "task", "is_launched"),
    [(True, os.getppid, False), (False, os.getppid, True), (True, os.getpid, True)],
)
def test_a_command_typed_in_an_interactive_step_runs_alone(
    monkeypatch, has_terminal, task, is_launched
):
    step = {"SLURM_STEP_NUM_TASKS": 4, "SLURM_PTY_PORT": 1, "SLURM_TASK_PID": task()}
    for name, value in step.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(os, "isatty", lambda _: has_terminal)
    assert world.is_launched() == is_launched


def test_cray_has_its_own_srun_plugin(monkeypatch):
    cray = SimpleNamespace(Get_library_version=lambda: "MPI VERSION    : CRAY MPICH version 8.1.25")
    monkeypatch.setattr(world, "_library", lambda: cray)
    assert world.srun_plugin() == "cray_shasta"
