"""Both programs, killed at random moments, end with the result of an unbroken run."""

import random
import shutil
import time

import pytest

from tests.common.processes import SUBDUE, TREEMINE, started, succeed, wait_until
from tests.common.workloads import discovery_arguments, lines, tree_arguments

pytestmark = pytest.mark.ranks

KILLS = 8


def modified(path):
    return path.stat().st_mtime_ns if path.exists() else None


def killed_or_finished(command, checkpoint, rng):
    """Most kills follow a save, so that the search gets on however slow the machine is."""
    before = modified(checkpoint / "state")
    with started(*command, "--checkpoint", checkpoint) as process:
        if rng.random() < 0.7:
            wait_until(
                lambda: process.poll() is not None or modified(checkpoint / "state") != before
            )
        time.sleep(rng.uniform(0, 0.3))
        process.kill()
        stderr = process.stderr.read()  # it ends when the master has died too
    assert process.returncode in (0, -9), stderr
    return process.returncode, stderr


def check_kills(command, output, rank_counts, read):
    rng, checkpoint = random.Random(0), output.with_name("checkpoint")
    succeed(*command, output, "--ranks", rank_counts[0])
    expected = read(output)
    kills = resumptions = 0
    while kills < KILLS:
        output.unlink(missing_ok=True)
        attempt = [*command, output, "--ranks", rng.choice(rank_counts)]
        status, stderr = killed_or_finished(attempt, checkpoint, rng)
        kills += status != 0
        resumptions += "Resuming" in stderr
        if status == 0 or output.exists():
            assert read(output) == expected
            shutil.rmtree(checkpoint)
    assert resumptions
    succeed(*command, output, "--ranks", rank_counts[0], "--checkpoint", checkpoint)
    assert read(output) == expected


def test_discovery(tmp_path):
    command = [*SUBDUE, *discovery_arguments(tmp_path), "--json"]
    check_kills(command, tmp_path / "result.json", [2], lambda path: path.read_bytes())


def test_tree_mining_at_changing_rank_counts(tmp_path):
    command = [*TREEMINE, *tree_arguments(tmp_path), "--out"]
    check_kills(command, tmp_path / "patterns.txt", [1, 1, 2, 3], lines)
