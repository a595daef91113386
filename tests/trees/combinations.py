"""Every combination of options on seeded forests. Run under a launcher, it prints what it mined."""

import json
import random
from dataclasses import asdict
from itertools import product

import treemine
from tests.trees.definitions import RULES, forest_of, random_trees
from treemine.model.query import Query


def cases():
    thresholds = [(2, 0), (0, 2), (2, 3)]
    every = product(range(3), RULES, ["frequent", "closed", "maximal"], thresholds)
    for seed, (turn, rule, keep, threshold) in enumerate(every):
        rng = random.Random(seed)
        trees = random_trees(rng, 2, 6, "aabc") + random_trees(rng, 2, 6, "aabc")
        sizes = (2, 3) if turn == 2 else (1, 99)
        yield trees, Query(*rule, keep, *threshold, *sizes, mark=turn == 1)


def rows(forest, query, **execution):
    options = {name: value or None for name, value in asdict(query).items() if "support" in name}
    return [
        [list(p.labels), list(p.parents), p.support, p.root_support, p.closed, p.maximal]
        for p in treemine.mine(forest, **asdict(query) | options, **execution)
    ]


if __name__ == "__main__":
    from mpi4py.MPI import COMM_WORLD

    mined = [rows(forest_of(trees), query, comm=COMM_WORLD) for trees, query in cases()]
    if COMM_WORLD.rank == 0:
        print(json.dumps(mined))
    else:
        assert not any(mined)
