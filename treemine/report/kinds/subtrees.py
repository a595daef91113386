"""The summary of `treemine mine`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from subdue_dist.common.mining.wording import RANKING, folded_lines
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Report
from subdue_dist.common.results.result import Fields
from treemine.frequent.summary import Summary
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.pattern import Occurrence, Pattern
from treemine.model.query import NO_SIZE_LIMIT, Query
from treemine.report.cards import TERMS, pattern_card, rule_text, with_occurrences
from treemine.report.text import summary_text, why_empty

_KEPT = {
    "frequent": "",
    "closed": "A pattern is left out if a more specific one occurs just as often.",
    "maximal": "A pattern is left out if a more specific one is frequent too.",
}


def text(
    summary: Summary, occurrences: Sequence[Sequence[Occurrence]] = (), lists_ids: bool = False
) -> list[str]:
    return summary_text(summary, occurrences, lists_ids).split("\n")


def page(document: Fields, forest: Forest | None) -> Report:
    query, count = Query(**document["options"]), document["subtrees"]
    remarks = (
        [f"No threshold was given, so one was chosen: {document['choice']}."]
        if document["choice"]
        else []
    )
    if forest and not count and not document["stopped"]:
        remarks.append(why_empty(forest, query))
    return Report(
        "treemine mine",
        title="Frequent subtrees",
        introduction=_introduction(document["trees"], query),
        cards=list(_cards(document, query, forest)),
        total=count,
        ranking=RANKING,
        unit="nodes",
        terms=TERMS,
        facts={"Patterns found": f"{count:,}"},
        options=_options(query),
        remarks=remarks,
    )


def _cards(document: Fields, query: Query, forest: Forest | None) -> Iterator[Card]:
    matcher = SubtreeMatcher(forest, query.match, query.ordered) if forest else None
    for rank, fields in enumerate(document["top"][:MOST_CARDS], 1):
        pattern = replace(Pattern.from_fields(fields), counts=fields.get("counts"))
        card = pattern_card(f"Pattern {rank}", pattern, query.match != "induced")
        card = replace(card, remarks=[*card.remarks, *folded_lines(fields.get("folded", ()))])
        if document["trees"] == 1:
            card = replace(card, measures={"root support": pattern.root_support})
        yield with_occurrences(card, pattern, forest, matcher) if forest and matcher else card


def _introduction(trees: int, query: Query) -> str:
    thresholds = []
    if query.min_support:
        thresholds.append(f"in at least {query.min_support:,} of {counted(trees, 'tree')}")
    if query.min_root_support:
        thresholds.append(f"at {counted(query.min_root_support, 'place')} or more")
    sentences = [
        f"Each pattern is a small tree that occurs {', and '.join(thresholds)}.",
        rule_text(query.match, query.ordered),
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
