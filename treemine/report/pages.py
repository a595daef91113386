"""What the page says about a search of a forest."""

from dataclasses import replace

from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Occurrence, Report, spread
from treemine.frequent.summary import Summary
from treemine.isomorphism.matcher import Matcher
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.model.query import NO_SIZE_LIMIT, Query
from treemine.report.diagrams import pattern_diagram, place
from treemine.report.text import why_empty

_MOST_MAPPED = 200_000
"""Images worked out for one pattern, from which a few occurrences are drawn."""
_EDGES = {
    "induced": "Each of its edges joins a parent and its child.",
    "embedded": "Its edges are dashed, since each may span several levels.",
    "homomorphic": "Its edges are dashed, since each may span several levels, and its branches "
    "may share nodes.",
}
_KEPT = {
    "frequent": "",
    "closed": "A pattern is left out if a more specific one occurs just as often.",
    "maximal": "A pattern is left out if a more specific one is frequent too.",
}
_TERMS = {
    "support": "the number of trees that hold the pattern.",
    "root support": "the number of places where it occurs, counted by its top node.",
}


def report_of(summary: Summary, matcher: Matcher) -> Report:
    forest, query = summary.forest, summary.query
    remarks = [f"The threshold was chosen: {summary.choice}."] if summary.choice else []
    if summary.complete and not summary.count:
        remarks.append(why_empty(forest, query))
    top = enumerate(summary.top[:MOST_CARDS], 1)
    return Report(
        "treemine mine",
        title="Frequent subtrees",
        introduction=_introduction(forest, query),
        cards=[_located(f"Pattern {rank}", each, summary, matcher) for rank, each in top],
        total=summary.count,
        ranking=f"by edges times {'support' if query.min_support else 'root support'}",
        unit="nodes",
        stopped=summary.stopped,
        terms=_TERMS,
        facts={
            "Trees": f"{forest.n_trees:,}",
            "Nodes": f"{forest.n_nodes:,}",
            "Labels": f"{len(forest.labels):,}",
            "Patterns found": f"{summary.count:,}",
        },
        options=_options(query),
        remarks=remarks,
    )


def pattern_card(name: str, pattern: Pattern, dashed: bool = False) -> Card:
    diagram = pattern_diagram(pattern.labels, pattern.parents, dashed)
    measures = {"support": pattern.support, "root support": pattern.root_support}
    marks = ["Maximal."] if pattern.maximal else ["Closed."] if pattern.closed else []
    return Card(name, diagram, pattern.size, set(pattern.labels), measures, marks)


def _located(name: str, pattern: Pattern, summary: Summary, matcher: Matcher) -> Card:
    def places(most: int) -> list[Occurrence]:
        limit = max(most, _MOST_MAPPED // pattern.size)
        rows = matcher.mappings(pattern.labels, pattern.parents, limit)
        chosen = rows[spread(len(rows), most)].tolist()
        return [place(summary.forest, pattern.parents, images) for images in chosen]

    card = pattern_card(name, pattern, summary.query.match != "induced")
    if summary.forest.n_trees == 1:
        card = replace(card, measures={"root support": pattern.root_support})
    return replace(card, occurrences=pattern.root_support, places=places)


def _introduction(forest: Forest, query: Query) -> str:
    thresholds = []
    if query.min_support:
        thresholds.append(f"in at least {query.min_support:,} of {counted(forest.n_trees, 'tree')}")
    if query.min_root_support:
        thresholds.append(f"at {counted(query.min_root_support, 'place')} or more")
    sentences = [
        f"Each pattern is a small tree that occurs {', and '.join(thresholds)}.",
        _EDGES[query.match],
        "Siblings keep their order." if query.ordered else "Siblings may come in any order.",
        _KEPT[query.keep],
    ]
    return " ".join(sentences).strip()


def _options(query: Query) -> dict[str, object]:
    return {
        "match": query.match,
        "ordered" if query.ordered else "unordered": True,
        "keep": query.keep,
        "min_support": query.min_support or None,
        "min_root_support": query.min_root_support or None,
        "min_size": query.min_size if query.min_size > 1 else None,
        "max_size": query.max_size if query.max_size < NO_SIZE_LIMIT else None,
    }
