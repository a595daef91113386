"""The answer of `treemine find`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.report import Card, Report, places_among
from subdue_dist.common.results.result import Fields
from treemine.analysis.finding import Finding
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.options import FindOptions
from treemine.model.pattern import Pattern
from treemine.report.cards import TERMS, pattern_card, rule_text, with_occurrences
from treemine.report.diagrams import whole_tree
from treemine.report.text import found_text, lacking_lines, why_absent


def text(finding: Finding) -> Iterator[str]:
    if finding.options.invert:
        return lacking_lines(finding)
    return iter(found_text(finding).split("\n"))


def page(document: Fields, forest: Forest | None) -> Report:
    match, ordered, wildcard = (document[name] for name in ("match", "ordered", "wildcard"))
    report = Report(
        "treemine find",
        title="A given pattern",
        introduction=rule_text(match, ordered),
        cards=[],
        total=0,
        ranking="as they were given",
        unit="nodes",
        terms=TERMS,
        options={
            "match": match,
            "ordered" if ordered else "unordered": True,
            "invert": "lacking" in document,
        },
    )
    if (fields := document["pattern"]) is None:
        return report
    pattern = Pattern.from_fields(fields)
    card = pattern_card("The pattern", pattern, match != "induced")
    if "lacking" in document:
        return _lacking_report(report, card, document["lacking"], pattern.support, forest)
    found = f"It occurs at {counted(pattern.root_support, 'place')}"
    found += f" in {counted(pattern.support, 'tree')}."
    if forest and pattern.support:
        matcher = SubtreeMatcher(forest, match, ordered, wildcard=wildcard)
        card = with_occurrences(card, pattern, forest, matcher)
    elif forest:
        found = why_absent(pattern, forest, FindOptions(match=match, wildcard=wildcard), ordered)
    introduction = f"{found} {report.introduction}"
    return replace(
        report, introduction=introduction, cards=[card], total=1, where="Where it occurs"
    )


def _lacking_report(
    report: Report, card: Card, lacking: list[int], holding: int, forest: Forest | None
) -> Report:
    card = replace(card, measures={})
    if forest:
        places = places_among(lacking, partial(whole_tree, forest))
        names = [*map(forest.tree_id, lacking)]
        card = replace(card, occurrences=len(lacking), places=places, names=names)
    found = f"It is missing from {len(lacking):,} of {counted(len(lacking) + holding, 'tree')}."
    return replace(
        report,
        title="Trees that lack a pattern",
        introduction=f"{found} {report.introduction}",
        cards=[card],
        total=1,
        where="Trees that lack it",
        legend="This is the tree itself. Nothing is marked, since the pattern is not in it.",
    )
