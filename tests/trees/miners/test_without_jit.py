"""Every tree kernel as plain Python, where NumPy also checks each index and each overflow."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.ranks import Ranks
from tests.trees.definitions import RULES, answer, decoded, forest_of, random_trees
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.miners.injective import allocation, marks, subpatterns
from treemine.miners.protocol import prepared_miner
from treemine.model.forest import Forest
from treemine.model.query import Query


def mined(forest, query):
    miner, records = prepared_miner(forest, query, Ranks(), bool, Checkpoint()), []
    for task in miner.tasks():
        miner.start(task)
        while miner.busy():
            records += miner.advance().tolist()
    return decoded(records, forest, query)


def check_the_kernels():
    allocation.SPARE_ROOM, allocation.ROOM_PER_NODE = 1, 0
    marks.SAMPLED_ROOTS, subpatterns.LEAST_THRESHOLD, subpatterns.ENTRIES = 1, 1, 31
    for seed, (match, ordered) in product(range(2), RULES):
        trees = random_trees(random.Random(seed), 3, 6, "ab")
        for keep, thresholds in product(["frequent", "closed", "maximal"], [(1, 0), (0, 2)]):
            query = Query(match, ordered, keep, *thresholds, mark=True)
            assert mined(forest_of(trees), query) == answer(trees, query), (trees, query)
    deep = Forest.from_parents([f"{n:02}" for n in range(66)], range(-1, 65))
    query = Query("induced", False, "frequent", 1)
    assert len(mined(deep, replace(query, min_size=64))) == 3 + 2 + 1
    labels, parents = "abcd", [-1, 0, 0, 0]
    for match, ordered in RULES:
        matcher = SubtreeMatcher(
            Forest.from_parents("x" + labels, [-1, 0, 1, 1, 1]), match, ordered
        )
        assert matcher.mappings(labels, parents).tolist() == [[1, 2, 3, 4]]


def test_the_kernels_run_without_the_jit():
    subprocess.run(
        [
            sys.executable,
            "-W",
            "error::RuntimeWarning",
            "-m",
            "tests.trees.miners.test_without_jit",
        ],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=Path(__file__).parents[3],
        check=True,
    )


if __name__ == "__main__":
    check_the_kernels()
