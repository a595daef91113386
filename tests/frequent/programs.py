"""What the tests run on several ranks."""

import json

from subdue_dist.frequent import search
from subdue_dist.frequent.images import miner
from subdue_dist.frequent.mining import SubgraphListing
from subdue_dist.frequent.result import FrequentSubgraph
from subdue_dist.isomorphism.images import probing, support


def mine_each(job, work):
    search.SLICE = 50  # so that even these small tasks last long enough to be split
    answers = []
    for graph, query in work:
        lines = b"".join(SubgraphListing(job, graph, query, "jsonl").output()).splitlines()
        answers.append([FrequentSubgraph.from_fields(json.loads(line)) for line in lines])
    return answers


def make_every_pattern_hard(set_value=setattr):
    """So that even small graphs take many rounds, of many shares, with both kernels."""
    set_value(support, "_FIRST_ALLOWANCE", 1)
    set_value(support, "_FIRST_PASS_STEPS", 10)
    set_value(support, "_STEPS_OF_A_SHARE", 10)
    set_value(support, "_GROWTH", 2)
    set_value(probing, "_LEAST_TO_PROPAGATE", 0)
    set_value(probing, "_SLICE", 7)
    set_value(miner, "_SLICE", 10_000)


def mine_each_in_shares(job, work):
    make_every_pattern_hard()
    return mine_each(job, work)
