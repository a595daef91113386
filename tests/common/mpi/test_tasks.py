import random
import time

import pytest

from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.launch import run
from subdue_dist.common.mpi.tasks import distribute
from tests.common import programs
from tests.common.processes import TOY, numbers, started, succeed
from tests.common.toy.count import Counter

NO_TASKS, ONE_LARGE, FEWER_THAN_RANKS = [], [(0, 5000)], [(0, 1)]
MANY_SMALL = [(start, start + 3) for start in range(0, 900, 3)]


def numbers_in(pieces):
    return sorted(int(line) for piece in pieces for line in piece.output.split())


@pytest.mark.parametrize("size", [1, pytest.param(3, marks=pytest.mark.ranks)])
def test_every_task_is_done_exactly_once(size):
    cases = [ONE_LARGE, NO_TASKS, FEWER_THAN_RANKS, MANY_SMALL, [(5, 5), (0, 2)]]
    results = run(programs.distribute_cases, (cases,), Execution(ranks=size))
    for tasks, pieces in zip(cases, results, strict=True):
        assert numbers_in(pieces) == [number for task in tasks for number in range(*task)]
    assert {piece.summary[0] for piece in results[0]} == set(range(size))


@pytest.mark.ranks
def test_among_many_ranks_the_master_only_serves():
    [pieces] = run(programs.distribute_cases, ([MANY_SMALL],), Execution(ranks=16))
    assert numbers_in(pieces) == [number for task in MANY_SMALL for number in range(*task)]
    assert {piece.summary[0] for piece in pieces} == set(range(1, 16))


def test_work_waits_for_the_consumer():
    miner = Counter(seconds=0.06)
    next(distribute(Job(Execution()), miner, [(0, 1000)]))
    assert miner.left == range(10, 1000)


def test_a_stopped_search_resumes_with_its_earlier_pieces(tmp_path):
    def search(job):
        pieces = distribute(job, Counter(seconds=0.001), ONE_LARGE, job.checkpoint({}))
        return numbers_in(pieces), job.stopped

    found, stopped = run(search, (), Execution(time_limit=0.25, checkpoint=tmp_path))
    assert stopped == "time limit"
    assert len(found) < 5000
    assert run(search, (), Execution(checkpoint=tmp_path)) == (list(range(5000)), None)
    assert run(search, (), Execution(time_limit=0, checkpoint=tmp_path)) == (
        list(range(5000)),
        None,
    )


@pytest.mark.ranks
def test_kills_at_any_rank_count_lose_and_repeat_nothing(tmp_path):
    rng, end = random.Random(0), 40_000
    command = [*TOY, end, "--checkpoint", tmp_path / "saved"]
    for size in (2, 1, 3, 1, 2):
        with started(*command, "--ranks", size, "--out", tmp_path / "killed") as process:
            assert "started\n" in process.stderr
            time.sleep(rng.uniform(0.2, 0.6))
    assert not (tmp_path / "killed").exists()
    result = succeed(*command, "--ranks", 4, "--out", tmp_path / "out")
    assert "Resuming" in result.stderr
    assert f"total {sum(range(end))} " in result.stderr
    assert numbers(tmp_path / "out") == list(range(end))
