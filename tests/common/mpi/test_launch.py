"""The runtime as the Python API uses it."""

import os
import re
import signal
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.launch import MasterOnly, run, stream
from tests.common import programs
from tests.common.processes import TOY, mpiexec, started, succeed, wait_until

ranks = pytest.mark.ranks


def is_alive(process):
    state = succeed("sh", "-c", f"ps -o stat= -p {process} || true").stdout.strip()
    return bool(state) and not state.startswith("Z")


def descendants(process):
    children = succeed("sh", "-c", f"pgrep -P {process} || true").stdout.split()
    return [each for child in children for each in (child, *descendants(child))]


def test_one_rank_has_every_operation():
    assert run(programs.check_operations, (), Execution()) == 1


@pytest.mark.parametrize(
    "options",
    [
        {"ranks": 0},
        {"ranks": 1.5},
        {"comm": "world"},
        {"time_limit": -1},
        {"time_limit": float("nan")},
        {"time_limit": "soon"},
    ],
)
def test_senseless_options_are_refused(options):
    with pytest.raises(UsageError):
        Execution(**options)


@pytest.mark.parametrize(
    ("limit", "seconds"), [(5, 5), ("5", 5), ("90s", 90), ("1.5m", 90), ("2H", 7200)]
)
def test_time_limits_have_units(limit, seconds, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: now)
    now = 0
    job = Job(Execution(time_limit=limit))
    now = seconds - 0.01
    assert job.stop_reason() is None
    now = seconds
    assert job.agreed_stop() == job.stopped == "time limit"


@ranks
def test_large_messages_over_tcp(monkeypatch):
    settings = {
        "MPIR_CVAR_NUM_CLIQUES": "2",
        "MPIR_CVAR_CH4_NETMOD": "ofi",
        "FI_PROVIDER": "tcp",
        "FI_TCP_IFACE": "lo",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    assert run(programs.check_operations_in_small_blocks, (), Execution(ranks=3)) == 3


@ranks
def test_local_ranks_are_silent_and_leave_the_caller_as_it_was(capfd, monkeypatch):
    def state():
        return dict(os.environ), [signal.getsignal(number) for number in signal.Signals]

    monkeypatch.setenv("PATH", os.defpath)  # as when the environment is not activated
    before = state()
    seen = run(programs.arguments_seen, (1, MasterOnly(2)), Execution(ranks=2))
    assert seen == [(1, 2), (1, None)]
    assert state() == before
    assert capfd.readouterr() == ("", "")


@ranks
def test_an_error_on_a_local_rank_is_raised_in_the_caller():
    with pytest.raises(InputError) as caught:
        run(programs.fail_on, (1,), Execution(ranks=2))
    assert (caught.value.path, caught.value.line) == ("in.g", 7)


@ranks
def test_a_signal_to_one_rank_stops_them_all():
    assert run(programs.stop_the_last_rank, (), Execution(ranks=3)) == ["signal SIGUSR1"] * 3


@ranks
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_local_ranks_have_no_file_in_shared_memory_that_a_kill_would_leave():
    with closing(stream(programs.endless, (), Execution(ranks=2))) as items:
        maps = "".join(Path(f"/proc/{process}/maps").read_text() for process in next(items))
        assert not any(Path(name).exists() for name in re.findall(r"/dev/shm/mpich\w+", maps))


@ranks
def test_closing_a_stream_ends_its_ranks():
    items = stream(programs.endless, (), Execution(ranks=2))
    processes = next(items)
    assert all(map(is_alive, processes))
    items.close()
    wait_until(lambda: not any(map(is_alive, processes)), seconds=10)


ENDLESS_CALL = """
import networkx, subdue_dist
graphs = [networkx.gnm_random_graph(40, 200, seed) for seed in range(2)]
running = {"ranks": 2, "checkpoint": "saved", "time_limit": "2m"}
for _ in subdue_dist.frequent_subgraphs(graphs, min_support=1, **running):
    pass
"""


@ranks
@pytest.mark.parametrize(
    "command",
    [
        [*TOY, 10**15, "--ranks", 2, "--checkpoint", "saved", "--time-limit", "2m"],
        [sys.executable, "-c", ENDLESS_CALL],
    ],
    ids=["command", "function"],
)
def test_local_ranks_end_when_their_caller_is_killed(tmp_path, command):
    # Not in tmp_path, which is too deep for the name of a socket.
    with TemporaryDirectory() as temporary:
        with started(*command, cwd=tmp_path, env=os.environ | {"TMPDIR": temporary}) as caller:
            wait_until(lambda: (tmp_path / "saved").exists() or caller.poll() is not None)
            processes = descendants(caller.pid)
            assert len(processes) >= 3 and all(map(is_alive, processes))  # with the launcher
            assert list(Path(temporary).glob("subdue-*"))
            caller.kill()
        wait_until(lambda: not any(map(is_alive, processes)), seconds=60)
        assert not list(Path(temporary).glob("subdue-*"))


@ranks
def test_a_script_may_exit_with_a_stream_still_open():
    script = """
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import stream
from tests.common.programs import endless
items = stream(endless, (), Execution(ranks=2))
print(len(next(items)))
"""
    result = succeed(sys.executable, "-c", script, timeout=60)
    assert (result.stdout, result.stderr) == ("2\n", "")


@ranks
def test_inside_the_callers_own_mpi_program():
    program = ["-m", "mpi4py", "-m", "tests.common.own_mpi_program"]
    result = succeed(*mpiexec(5), sys.executable, *program)
    assert (result.stdout, result.stderr) == ("done\n", "")
