"""Lines, top lists and statistics, against plain Python."""

import json
import math
import random
from collections import Counter

import numpy as np
import pytest

import treemine
from subdue_dist.common.io.csv_file import csv_line
from subdue_dist.common.mining.collectors import SizeCounts, TopList
from tests.trees.definitions import forest_of, random_trees, subtrees
from treemine.formats import parse_pattern
from treemine.frequent.lines import LineWriter
from treemine.frequent.miner import SubtreeBatch, patterns_in
from treemine.model.forest import Forest
from treemine.model.query import Query
from treemine.report.text import statistics_text

LABELS = ["", " ", '"', "=A1", "^", "a", "a,b", "eight123", "line\nbreak", "tab\t", "树" * 30_000]


def random_record(rng, most_nodes, most_support):
    size = rng.randint(1, most_nodes)
    path, parents = [0], [-1]
    for node in range(1, size):
        del path[rng.choice([len(path)] * 4 + [rng.randint(1, len(path))]) :]
        parents.append(path[-1])
        path.append(node)
    labels = rng.choices(range(len(LABELS)), [50] * (len(LABELS) - 1) + [1], k=size)
    supports = [rng.randint(1, rng.choice([3, most_support])) for _ in range(2)]
    return [size, *supports, rng.randrange(4), *labels, *parents]


def joined(records):
    return np.array([number for record in records for number in record], np.int32)


@pytest.mark.parametrize("mark", [False, True])
def test_lines_are_what_python_would_write(mark):
    rng = random.Random(0)
    records = joined(random_record(rng, rng.choice([5, 150]), 2**31 - 1) for _ in range(100))
    forest = Forest.from_parents(LABELS, [-1] * len(LABELS))
    patterns = list(patterns_in(records, forest, mark, None))
    text = "".join(f"{p.support}\t{p.root_support}\t{p}\n" for p in patterns)
    assert LineWriter(LABELS, "text", mark)(records).decode() == text
    fields = ["labels", "parents", "support", "root_support"] + ["closed", "maximal"] * mark
    rows = [{field: getattr(pattern, field) for field in fields} for pattern in patterns]
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    assert LineWriter(LABELS, "jsonl", mark)(records).decode() == lines
    cells = [[p.support, p.root_support, str(p)] for p in patterns]
    marks = [[json.dumps(p.closed), json.dumps(p.maximal)] * mark for p in patterns]
    table = "".join(csv_line(row + more) for row, more in zip(cells, marks, strict=True))
    assert LineWriter(LABELS, "csv", mark)(records).decode() == table
    assert ",\"'=A1," in table
    for pattern in patterns[:10]:
        read = parse_pattern(str(pattern))
        assert tuple(read.labels[label] for label in read.label) == pattern.labels
        assert tuple(read.parent) == pattern.parents


@pytest.mark.parametrize("top", [0, 1, 7, 5000])
@pytest.mark.parametrize("in_use", [1, 2])
def test_the_top_list_does_not_depend_on_how_the_work_was_shared(top, in_use):
    rng = random.Random(top)
    distinct = {(*r[:3], 0, *r[4:]) for r in (random_record(rng, 3, 2) for _ in range(2000))}
    records = sorted(distinct, key=lambda r: (-(r[0] - 1) * r[in_use], -r[1], -r[2], r[4:]))
    query = Query(min_support=2 - in_use, min_root_support=1)
    for n_ranks, n_slices in [(1, 1), (3, 40)]:
        shuffled = rng.sample(records, len(records))
        master, ranks = TopList(top), [TopList(top) for _ in range(n_ranks)]
        sizes = SizeCounts()
        for first in range(n_slices):
            batch = SubtreeBatch(joined(shuffled[first::n_slices]), query)
            master.add(rng.choice(ranks).digest(batch))
            sizes.add(sizes.digest(batch))
        assert [tuple(record) for record in master.records()] == records[:top]
        assert sizes.by_edges() == Counter(record[0] - 1 for record in records)


def full_binary(depth):
    return "a", (full_binary(depth - 1),) * 2 if depth > 1 else ()


def rooted_subtrees(tree):
    return math.prod(1 + rooted_subtrees(child) for child in tree[1])


def test_induced_subtrees_of_full_binary_trees():
    counts = [treemine.stats(forest_of([full_binary(d)])).induced_subtrees for d in range(1, 7)]
    assert counts == [1, 6, 37, 750, 459_829, 210_067_308_558]


def test_statistics_of_random_forests():
    rng = random.Random(0)
    for _ in range(30):
        trees = random_trees(rng, nodes=rng.choice([5, 150]))
        places = [place for tree in trees for place in subtrees(tree)]
        found = treemine.stats(forest_of(trees))
        assert found.induced_subtrees == sum(map(rooted_subtrees, places))
        assert found.label_counts == Counter(place[0] for place in places)
        assert found.leaves == sum(not place[1] for place in places)
        assert found.most_children == max(len(place[1]) for place in places)
        assert found.sizes.most == max(len(subtrees(tree)) for tree in trees)


def test_statistics_of_very_deep_and_very_wide_trees():
    n = 100_000
    chain = treemine.stats(Forest.from_parents("a" * n, range(-1, n - 1)))
    assert (chain.induced_subtrees, chain.depths.most) == (n * (n + 1) // 2, n)
    star = treemine.stats(Forest.from_parents("a" * (n + 1), [-1] + [0] * n))
    assert star.induced_subtrees == 2**n + n
    digits = statistics_text(star).split()[-1]
    assert (len(digits), int(digits[-50:])) == (30_103, (2**n + n) % 10**50)
    assert int(digits[:50]) == 2**n // 10 ** (30_103 - 50)
