"""Tree mining as plain definitions, for tiny forests. A tree is `(label, (child, ...))`."""

from collections import Counter
from functools import cache
from itertools import combinations, product

from treemine.model.forest import Forest
from treemine.model.records import CLOSED, HEADER, MAXIMAL

RULES = [
    ("induced", True),
    ("induced", False),
    ("embedded", True),
    ("embedded", False),
    ("homomorphic", False),
]


def subtrees(tree):
    return [tree] + [below for child in tree[1] for below in subtrees(child)]


def unordered(tree):
    return tree[0], tuple(sorted(unordered(child) for child in tree[1]))


@cache
def rooted_in(tree, match, ordered):
    """Every induced or embedded pattern that occurs at the tree's root."""
    return frozenset((tree[0], branches) for branches in _branches(tree, match, ordered))


def _branches(tree, match, ordered):
    """Each child gives one branch or none; an embedded pattern may skip it and go on below."""
    choices = [
        {(branch,) for branch in rooted_in(child, match, ordered)}
        | (_branches(child, match, ordered) if match == "embedded" else {()})
        for child in tree[1]
    ]
    rows = {sum(choice, ()) for choice in product(*choices)}
    return rows if ordered else {tuple(sorted(row)) for row in rows}


@cache
def occurs_at(pattern, tree, match, ordered):
    if match != "homomorphic":
        return (pattern if ordered else unordered(pattern)) in rooted_in(tree, match, ordered)
    return pattern[0] == tree[0] and all(
        any(occurs_in(branch, child, match, ordered) for child in tree[1]) for branch in pattern[1]
    )


@cache
def occurs_in(pattern, tree, match, ordered):
    return any(occurs_at(pattern, place, match, ordered) for place in subtrees(tree))


def supports(pattern, trees, query):
    """The number of trees, and of nodes, at which the pattern occurs."""
    hits = [
        number
        for number, tree in enumerate(trees)
        for place in subtrees(tree)
        if occurs_at(pattern, place, query.match, query.ordered)
    ]
    return len(set(hits)), len(hits)


def _is_frequent(counts, query):
    return counts[0] >= query.min_support and counts[1] >= query.min_root_support


def _injective_counts(trees, query):
    in_trees, at_nodes = Counter(), Counter()
    for tree in trees:
        here = [p for place in subtrees(tree) for p in rooted_in(place, query.match, query.ordered)]
        in_trees.update(set(here))
        at_nodes.update(here)
    return {pattern: (in_trees[pattern], count) for pattern, count in at_nodes.items()}


def _homomorphic_counts(trees, query):
    """Give a pattern one more branch, as long as no branch then occurs in another."""
    labels = {place[0] for tree in trees for place in subtrees(tree)}

    def independent(branches):
        return not any(
            occurs_in(a, b, "homomorphic", False) or occurs_in(b, a, "homomorphic", False)
            for a, b in combinations(branches, 2)
        )

    @cache
    def can_matter(pattern):  # nested ancestors can lift a rare pattern over the threshold
        forms = [pattern, *((label, (pattern,)) for label in labels)]
        return any(_is_frequent(supports(form, trees, query), query) for form in forms)

    known, fresh = set(), {(label, ()) for label in labels}
    while fresh := set(filter(can_matter, fresh - known)):
        known |= fresh
        pairs = {*product(known, fresh), *product(fresh, known)}
        grown = ((label, (*branches, extra)) for (label, branches), extra in pairs)
        fresh = {(label, tuple(sorted(row))) for label, row in grown if independent(row)}
    return {pattern: supports(pattern, trees, query) for pattern in known}


def answer(trees, query):
    """`{pattern: (support, root support, closed, maximal)}`; the marks are None unless asked."""
    count = _homomorphic_counts if query.match == "homomorphic" else _injective_counts
    frequent = {
        p: counts for p, counts in count(trees, query).items() if _is_frequent(counts, query)
    }
    rule = query.match, query.ordered
    in_use = 0 if query.min_support else 1
    absorbs = occurs_in if query.min_support or query.match == "induced" else occurs_at
    result = {}
    for pattern, counts in frequent.items():
        if not query.min_size <= len(subtrees(pattern)) <= query.max_size:
            continue
        marks = {"frequent": True}
        if query.mark or query.keep != "frequent":
            above = [q for q in frequent if q != pattern and occurs_in(pattern, q, *rule)]
            marks["maximal"] = not above
            marks["closed"] = not any(
                frequent[q][in_use] == counts[in_use] and absorbs(pattern, q, *rule) for q in above
            )
        if marks[query.keep]:
            shown = (marks["closed"], marks["maximal"]) if query.mark else (None, None)
            result[pattern] = (*counts, *shown)
    return result


def random_trees(rng, trees=4, nodes=7, labels="abc"):
    """Up to `trees` trees of up to `nodes` nodes, deep or bushy, some of them repeated."""
    forest = []
    for _ in range(rng.randint(1, trees)):
        if forest and rng.random() < 0.15:
            forest.append(rng.choice(forest))
            continue
        size, reach = rng.randint(1, nodes), rng.choice([2, 3, nodes])
        parents = [-1] + [rng.randrange(max(0, node - reach), node) for node in range(1, size)]
        forest.append(nested(rng.choices(labels, k=size), parents))
    return forest


def nested(labels, parents, node=0):
    below = [child for child, parent in enumerate(parents) if parent == node]
    return labels[node], tuple(nested(labels, parents, child) for child in below)


def forest_of(trees):
    labels, parents = [], []
    pending = [(tree, -1) for tree in reversed(trees)]
    while pending:
        (label, children), parent = pending.pop()
        pending += [(child, len(labels)) for child in reversed(children)]
        labels.append(label)
        parents.append(parent)
    return Forest.from_parents(labels, parents)


def tabulated(rows, query):
    """Rows of (labels, parents, support, root support, closed, maximal), shaped as `answer`."""
    result = {}
    for labels, parents, *values in rows:
        pattern = nested(labels, parents)
        assert forest_of([pattern]).parent.tolist() == list(parents), "not in preorder"
        pattern = pattern if query.ordered else unordered(pattern)
        assert pattern not in result, f"{pattern} is reported twice"
        result[pattern] = tuple(values)
    return result


def decoded(records, forest, query):
    """A miner's records, shaped as `answer`."""
    numbers, rows, at = list(map(int, records)), [], 0
    while at < len(numbers):
        size, support, root_support, flags = numbers[at : at + HEADER]
        body = numbers[at + HEADER : at + HEADER + 2 * size]
        labels = [forest.labels[label] for label in body[:size]]
        marks = (bool(flags & CLOSED), bool(flags & MAXIMAL)) if query.mark else (None, None)
        rows.append((labels, body[size:], support, root_support, *marks))
        at += HEADER + 2 * size
    return tabulated(rows, query)
