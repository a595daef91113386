"""What the tests run on several ranks."""

import json

from subdue_dist.frequent import search
from subdue_dist.frequent.mining import SubgraphListing
from subdue_dist.frequent.result import FrequentSubgraph


def mine_each(job, work):
    search.SLICE = 50  # so that even these small tasks last long enough to be split
    answers = []
    for graph, query in work:
        lines = b"".join(SubgraphListing(job, graph, query, "jsonl").output()).splitlines()
        answers.append([FrequentSubgraph.from_fields(json.loads(line)) for line in lines])
    return answers
