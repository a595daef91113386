"""The report of `contrast`, as text and as a page. Each program supplies its patterns' form."""

import math
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from subdue_dist.common.arrays import in_turn
from subdue_dist.common.classes import counts_text
from subdue_dist.common.contrast.result import Contrast, ContrastPattern, Search
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Report
from subdue_dist.common.results.result import Fields
from subdue_dist.common.results.wording import WIDTH, stop_text

_UNLIKE_SIZES = 1.25
_TERMS = {
    "odds ratio": "the odds of holding the pattern in its class, over those odds in the rest.",
    "-log10 p": "the evidence, corrected for the whole search: 2 means p = 0.01.",
}


class Words(NamedTuple):
    program: str
    example: str
    vertices: str
    size: Callable[[int], str]
    """Words for a size, which is given in edges."""
    bound: str
    """The option that bounds the size."""
    fewest_edges: int


def contrast_lines(
    result: Contrast,
    words: Words,
    pattern_lines: Callable[[Any], Iterable[str]],
    example_lines: Callable[[ContrastPattern], Iterable[str]],
) -> Iterator[str]:
    """`pattern_lines` shows a pattern, and `example_lines` a place where it occurs."""
    document = result.to_fields()
    for paragraph in (_compared(document, words), *_remarks(document, words)):
        yield from textwrap.wrap(paragraph, WIDTH, break_on_hyphens=False)
    by_class: dict[str, list[ContrastPattern]] = {}
    for each in result.patterns:
        by_class.setdefault(each.class_name, []).append(each)
    # The classes take turns, so that one with strong patterns does not fill the report.
    turns = in_turn(by_class.values())
    shown = [each.class_name for each in islice(turns, result.options["top"])]
    for name in filter(shown.__contains__, result.classes):
        patterns, count = by_class[name], shown.count(name)
        some = f"the first {count:,} of " if count < len(patterns) else ""
        yield from ("", f"Class {name}: {some}{counted(len(patterns), 'pattern')}")
        findings = _Findings(result.classes)
        for rank, each in enumerate(patterns[:count], 1):
            lines = [*pattern_lines(each.pattern), *findings(result.fields_of(each))]
            first, *others = [*lines, *example_lines(each)]
            yield from ("", f"{rank:>2}. {first}", *(f"    {line}" for line in others))
    if len(shown) < len(result.patterns):
        yield from ("", "--top N shows more, and --out FILE.csv or --json FILE has them all.")
    if result.stopped:
        yield from ("", stop_text(result.stopped))


def contrast_page(document: Fields, words: Words, card: Callable[[str, Fields], Card]) -> Report:
    """`card` makes a pattern's card from its name and its fields."""
    patterns, cards = iter(document["patterns"]), []
    findings = _Findings(document["classes"])
    for rank, fields in enumerate(islice(patterns, MOST_CARDS), 1):
        measures = {"odds ratio": fields["odds_ratio"], "-log10 p": -fields["log10_p"]}
        plain = card(f"Pattern {rank} for class {fields['class']}", fields)
        cards.append(replace(plain, measures=measures, remarks=findings(fields)))
    return Report(
        f"{words.program} contrast",
        title="What sets the classes apart",
        introduction=_compared(document, words),
        cards=cards,
        total=len(cards) + sum(1 for _ in patterns),
        ranking="by the strength of their evidence",
        unit=words.vertices,
        terms=_TERMS,
        facts={"Significant patterns": f"{document['search']['significant']:,}"},
        options={name: value for name, value in document["options"].items() if name != "top"},
        remarks=list(_remarks(document, words)),
        where=f"{{}}: the {words.example}s of that class that hold it",
    )


def _compared(document: Fields, words: Words) -> str:
    classes = document["classes"]
    return f"Compared {counted(sum(classes.values()), words.example)}: {counts_text(classes)}."


def _remarks(document: Fields, words: Words) -> Iterator[str]:
    search, options = Search(**document["search"]), document["options"]
    total, examples = sum(document["classes"].values()), f"{words.example}s"
    if search.min_support > total:
        smallest = min(document["classes"], key=document["classes"].get)
        yield (
            f"With so few {examples} in class {smallest}, "
            f"no pattern could be significant at {options['alpha']:g}."
        )
        return
    size = "any size" if search.max_edges is None else f"up to {words.size(search.max_edges)}"
    if document.get("stopped"):
        yield f"Tested the {counted(search.patterns, 'pattern')} found before the run stopped."
        if not search.patterns:
            return
    elif not search.patterns:
        yield (
            f"No pattern of {words.size(words.fewest_edges)} or more is in {search.min_support:,} "
            f"{examples}, and no rarer one could be significant."
        )
        return
    else:
        further = search.max_edges is not None and search.is_bound_chosen
        yield (
            f"Tested all {counted(search.patterns, 'pattern')} of {size} that "
            f"{search.min_support:,} or more {examples} hold; no rarer one could be significant."
        ) + f" {words.bound} N goes further." * further
    positive = "" if options["positive"] is None else f" for class {options['positive']}"
    if not search.significant:
        yield f"None is significant{positive} at {options['alpha']:g}, corrected for the search."
        return
    yield (
        f"{search.significant:,} {'is' if search.significant == 1 else 'are'} significant"
        f"{positive}. The chance that any of them is false is at most {options['alpha']:g}."
    ) + (
        f" A pattern is listed if it still sets its class apart among the {examples} with "
        "none of those above it."
    ) * (not options["all"])
    means = document["mean_sizes"]
    small, large = min(means, key=means.get), max(means, key=means.get)
    if means[large] > _UNLIKE_SIZES * means[small]:
        yield (
            f"The {examples} of class {large} have {means[large]:,.1f} {words.vertices} on "
            f"average, and those of class {small} have {means[small]:,.1f}. Larger {examples} "
            "hold more patterns of every kind."
        )


class _Findings:
    """Words for each pattern's numbers. It must be given the patterns in their order."""

    def __init__(self, sizes: Mapping[str, int]) -> None:
        self._sizes = sizes
        self._left = {name: Counter(sizes) for name in sizes}

    def __call__(self, fields: Fields) -> list[str]:
        name, counts, sizes = fields["class"], fields["counts"], self._sizes
        rest = "the rest" if len(sizes) > 2 else f"class {next(iter(sizes.keys() - {name}))}"
        own, others = _shares(counts, sizes, name)
        lines = [
            f"In {own} of class {name} against {others} of {rest}; odds ratio "
            f"{fields['odds_ratio']:,.1f}, p = {_p_text(fields['log10_p'])}"
        ]
        if len(sizes) > 2:
            lines.append("By class: " + ", ".join(f"{each} {n:,}" for each, n in counts.items()))
        if (new := fields.get("new_counts", counts)) != counts:
            shares = " against ".join(_shares(new, self._left[name], name))
            lines.append(f"Among those that hold no earlier pattern of the class: {shares}")
        self._left[name].subtract(new)
        return lines


def _shares(counts: Mapping[str, int], sizes: Mapping[str, int], name: str) -> list[str]:
    pairs = zip(_split(counts, name), _split(sizes, name), strict=True)
    return [f"{count:,} ({_percent(count / size)})" for count, size in pairs]


def _split(counts: Mapping[str, int], name: str) -> tuple[int, int]:
    return counts[name], sum(counts.values()) - counts[name]


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.1 else f"{share:.0%}"


def _p_text(log10_p: float) -> str:
    if log10_p > -300:
        return f"{math.pow(10, log10_p):.1g}"
    return f"1e{math.ceil(log10_p)}"
