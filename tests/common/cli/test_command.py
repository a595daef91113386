"""The runtime as the command lines use it."""

import gzip
import os
import pty
import resource
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.common.processes import (
    TOY,
    errors,
    listing,
    mpiexec,
    numbers,
    run,
    started,
    succeed,
    wait_until,
)

ranks = pytest.mark.ranks
SIZES = [1, pytest.param(2, marks=ranks)]
ENDLESS = 10**9


def imported_by(*command):
    lines = succeed(sys.executable, "-X", "importtime", *command).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_bad_options_get_one_line():
    result = run(*TOY, 5, "--time-limit", "soon")
    assert result.returncode == 2
    assert result.stderr == "toy: error: a time limit looks like 90s, 10m or 2h, not 'soon'\n"


@ranks
def test_local_ranks_start_under_a_deep_temporary_folder(tmp_path):
    (deep := tmp_path / ("deep" * 30)).mkdir()
    assert "on 2 ranks" in succeed(*TOY, 1, "--ranks", 2, env={"TMPDIR": deep}).stderr


def test_a_command_that_keeps_no_checkpoint_says_so(tmp_path):
    result = succeed(*TOY, "copy", os.devnull, "-", "--checkpoint", tmp_path)
    assert "no checkpoint" in result.stderr


def test_reports_are_utf8_in_any_locale():
    env = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": 0, "PYTHONUTF8": 0}
    assert "→".encode() in succeed(*TOY, "copy", os.devnull, os.devnull, env=env, text=False).stdout


def test_one_rank_needs_no_mpi():
    assert "mpi4py" not in imported_by(*TOY[1:], 5)


@ranks
def test_the_parent_of_local_ranks_stays_light(tmp_path):
    imported = imported_by(*TOY[1:], "copy", os.devnull, tmp_path / "out", "--ranks", 2)
    assert "argparse" in imported
    assert not imported & {"numpy", "numba", "mpi4py", "rich"}


@pytest.mark.parametrize("size", SIZES)
def test_standard_input_and_output(size):
    data = os.urandom(3_000_000)
    packed = gzip.compress(data, 1)
    assert succeed(*TOY, "copy", "-", "-", "--ranks", size, input=packed, text=False).stdout == data


@pytest.mark.parametrize("size", SIZES)
def test_a_reader_that_leaves_early_ends_the_run_quietly(size):
    with started(*TOY, ENDLESS, "--quiet", "--ranks", size, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""
        assert process.wait() == 1


@ranks
def test_stats_have_a_row_a_rank():
    header, *rows = succeed(*TOY, 500, "--stats", "--ranks", 2).stderr.splitlines()[-3:]
    assert header.split("  ")[:3] == ["rank", "reading s", "searching s"]
    for rank, row in enumerate(rows):
        number, _, searching, *_, sent, peak = map(float, row.split())
        assert number == rank
        assert min(searching, sent, peak) > 0


@ranks
def test_a_terminal_gets_a_bar_and_a_log_gets_none():
    command = [*TOY, ENDLESS, "--time-limit", 1.5, "--ranks", 2]
    screen, terminal = pty.openpty()
    with started(*command, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 1000):
                shown += chunk
    os.close(screen)
    assert "━" in shown.decode()
    log = run(*TOY, ENDLESS, "--time-limit", 3, "--out", os.devnull).stderr
    assert "] counting (0%)\n" in log
    assert "━" not in log


@pytest.mark.parametrize(
    ("command", "number", "reason"),
    [
        (TOY, signal.SIGINT, "interrupted"),
        (TOY, signal.SIGTERM, "signal SIGTERM"),
        pytest.param([*TOY, "--ranks", 2], signal.SIGINT, "interrupted", marks=ranks),
        pytest.param([*TOY, "--ranks", 2], signal.SIGTERM, "signal SIGTERM", marks=ranks),
        pytest.param([*mpiexec(2), *TOY], signal.SIGUSR1, "signal SIGUSR1", marks=ranks),
    ],
)
def test_a_signal_writes_what_is_known(tmp_path, command, number, reason):
    with started(*command, ENDLESS, "--out", tmp_path / "out", start_new_session=True) as process:
        assert "started\n" in process.stderr
        wait_until(lambda: (tmp_path / "out.partial").stat().st_size)
        os.killpg(process.pid, number)  # as a terminal does
        assert process.wait(20) == 3
        stderr = process.stderr.read()
    assert f"total {sum(numbers(tmp_path / 'out'))} " in stderr
    assert f"stopped: {reason}" in stderr
    assert listing(tmp_path) == ["out"]


@ranks
def test_insisting_with_ctrl_c_ends_a_run_that_cannot_stop(tmp_path):
    def is_ended_by_another():
        process.send_signal(signal.SIGINT)
        return process.poll() is not None

    command = [*TOY, "copy", "-", tmp_path / "out", "--ranks", 2]
    with started(*command, stdin=subprocess.PIPE) as process:
        wait_until((tmp_path / "out.partial").exists)
        wait_until(is_ended_by_another, seconds=20)
    assert not (tmp_path / "out").exists()


def test_a_signal_ends_a_read_that_is_stuck(tmp_path):
    with started(*TOY, "copy", "-", tmp_path / "out", stdin=subprocess.PIPE) as process:
        wait_until((tmp_path / "out.partial").exists)
        process.terminate()
        assert process.wait(30) == 1
        [message] = errors(process.stderr.read())
    assert "while reading the input" in message
    assert listing(tmp_path) == []


@ranks
@pytest.mark.parametrize("rank", range(3))
@pytest.mark.parametrize(
    ("command", "how", "status", "cause"),
    [
        ([*TOY, "fail", "--ranks", 3], "bug", 1, "KeyError: 'lost'"),
        ([*TOY, "fail", "--ranks", 3], "kill", 1, "killed by SIGKILL"),
        ([*mpiexec(3), *TOY, "fail"], "input", 2, "in.g:7: no such label"),
    ],
)
def test_a_failure_on_any_rank_ends_the_job(tmp_path, rank, command, how, status, cause):
    result = run(*command, how, "--on", rank, "--out", tmp_path / "out", timeout=30)
    assert result.returncode == status
    [message] = result.stderr.splitlines()
    assert cause in message
    assert not (tmp_path / "out").exists()


@ranks
@pytest.mark.parametrize("failing", [[0], [1, 2]])
def test_a_failure_ends_ranks_that_never_listen(tmp_path, failing):
    options = ["--deaf", "--out", tmp_path / "out", "--on", *failing]
    result = run(*mpiexec(3), *TOY, "fail", "input", *options, timeout=30)
    assert (result.returncode, errors(result.stderr)) == (2, ["in.g:7: no such label"])


@ranks
def test_bad_options_under_a_launcher_get_one_message():
    result = run(*mpiexec(3), *TOY, 5, "--beam")
    assert (result.returncode, len(errors(result.stderr))) == (2, 1)


@ranks
@pytest.mark.parametrize(
    ("command", "env", "remedy"),
    [
        ([*mpiexec(2), *TOY], {"MPI4PY_LIBMPI": "absent.so"}, "pip install mpich"),
        ([*TOY, "--ranks", 2], {"MPI4PY_LIBMPI": "absent.so", "PATH": "."}, "pip install mpich"),
        (TOY, {"SLURM_STEP_NUM_TASKS": 4, "SLURM_PROCID": 0}, "4 separate jobs of one rank"),
    ],
)
def test_set_up_mistakes_get_one_message(command, env, remedy):
    result = run(*command, 5, env=env)
    [message] = errors(result.stderr)
    assert remedy in message
    assert (result.returncode, result.stdout) == (1, "")


def test_a_batch_script_alone_is_no_launcher():
    assert succeed(*TOY, 2, env={"SLURM_NTASKS": 4, "SLURM_PROCID": 0}).stdout == "0\n1\n"


def test_a_run_that_fills_the_disk_can_be_resumed(tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (15_000, 15_000))

    command = [*TOY, 4000, "--out", tmp_path / "out", "--checkpoint", tmp_path / "saved"]
    result = run(*command, preexec_fn=limit_file_size)
    [message] = errors(result.stderr)
    assert "Free some space" in message
    assert (result.returncode, listing(tmp_path)) == (1, ["saved"])
    succeed(*command)
    assert numbers(tmp_path / "out") == list(range(4000))
