"""A summary's text report and page, but for how each program spells and draws a pattern."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from subdue_dist.analysis.summary.result import Leftover, Own, Part, Summary
from subdue_dist.common.classes import counts_lines
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Report
from subdue_dist.common.results.result import Fields
from subdue_dist.common.results.wording import INDENT, label_text, stop_text, wrapped

_SHOWN_LEFTOVERS, _NAMED_LABELS = 5, 2


def share_text(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 or not share else "under 0.1%"


def summary_lines(
    summary: Summary[Own],
    top: int,
    subject: str,
    describe: Callable[[Own], Iterable[str]],
    spell_edge: Callable[[Leftover], str],
) -> Iterator[str]:
    """`subject` says what was read. `describe` gives the lines of a pattern and of an instance."""
    parts = summary.patterns
    yield f"Read {subject}."
    if parts:
        verb = "explains" if len(parts) == 1 else "explain"
        found = f"{counted(len(parts), 'pattern')} {verb} {share_text(summary.explained)}"
        saved = counted(math.ceil(summary.plain_bits - summary.bits), "bit")
        yield f"{found} of the edges, saving {saved}."
    elif not summary.stopped:
        yield _why_empty(summary.edge_count)
    heads = [index for index, part in enumerate(parts) if part.variant_of is None]
    for index in heads[:top]:
        part = parts[index]
        like = {at: other for at, other in enumerate(parts) if other.variant_of == index}
        size = counted(part.edges.shape[1], "edge")
        instances = counted(part.count, "instance")
        yield from ("", f"{index + 1}. {instances} of {size}: {share_text(part.share)}")
        lines = [*describe(part)]
        for sentence in counts_lines(part.class_counts):
            lines += wrapped(sentence, 2)
        if like:
            lines += wrapped(_variants_text(part, like), 1)
        yield from (INDENT + line for line in lines)
    if rest := [part for at, part in enumerate(parts) if _head(at, part.variant_of) in heads[top:]]:
        share = share_text(sum(part.share for part in rest))
        more = counted(len(rest), "more pattern" if top else "pattern")
        yield from ("", f"{more}: {share}. --top shows more, and --out or --json has them all.")
    if summary.left:
        left = share_text(1 - summary.explained)
        yield from ("", f"Left unexplained: {left} of the edges. The commonest are:")
        for leftover in summary.left[:_SHOWN_LEFTOVERS]:
            yield f"{INDENT}{leftover.edges:,} of {spell_edge(leftover)}"
    if summary.stopped:
        yield from ("", stop_text(summary.stopped))


def _why_empty(edge_count: int) -> str:
    if edge_count < 2:
        return f"The input has {counted(edge_count, 'edge')}, and a pattern has at least two."
    return "No pattern shortens the description: the edges combine much as they would by chance."


def _variants_text(part: Part, like: Mapping[int, Part]) -> str:
    share = share_text(sum(other.share for other in like.values()))
    each = (f"({index + 1}) {_difference(part, other)}" for index, other in like.items())
    return f"{counted(len(like), 'variant')}, {share}: {'; '.join(each)}"


def _difference(part: Part, variant: Part) -> str:
    own, other = Counter(part.labels), Counter(variant.labels)
    differences = {
        "with": [label for label in other if label not in own],
        "without": [label for label in own if label not in other],
        "with more": list(other - own),
        "with fewer": list(own - other),
    }
    for words, labels in differences.items():
        if labels:
            named = ", ".join(map(label_text, labels[:_NAMED_LABELS]))
            return f"{words} {named}{' …' * (len(labels) > _NAMED_LABELS)}"
    return "in another arrangement"


def _head(index: int, variant_of: int | None) -> int:
    return index if variant_of is None else variant_of


def summary_page(
    document: Fields,
    program: str,
    unit: str,
    card: Callable[[str, Fields], Card],
    spell_edge: Callable[[Leftover], str],
) -> Report:
    """`card` draws a pattern and its instances."""
    patterns: Sequence[Fields] = document["patterns"]
    cards = [
        _with_numbers(card(f"Pattern {number}", fields), fields)
        for number, fields in enumerate(islice(patterns, MOST_CARDS), 1)
    ]
    left = [Leftover(**each) for each in islice(document["left"], _SHOWN_LEFTOVERS)]
    remarks = [] if patterns or document["stopped"] else [_why_empty(document["edge_count"])]
    if left:
        commonest = "; ".join(f"{each.edges:,} of {spell_edge(each)}" for each in left)
        remarks.append(f"The commonest of the edges that are left unexplained: {commonest}.")
    return Report(
        f"{program} summarize",
        title="The main patterns",
        introduction="These patterns were chosen together, to describe the data in few bits. "
        "No edge lies in two occurrences.",
        cards=cards,
        total=len(patterns),
        ranking="by the share of the edges that they explain",
        unit=unit,
        terms={
            "% of edges": "the share of all edges that lie in the pattern's occurrences.",
            "bits saved": "how much shorter the pattern makes the description of the data.",
        },
        facts={
            "Patterns": f"{len(patterns):,}",
            "Edges explained": share_text(document["explained"]),
        },
        remarks=remarks,
    )


def _with_numbers(card: Card, fields: Fields) -> Card:
    measures = {
        "% of edges": round(100 * fields["share"], 2),
        "occurrences": fields["count"],
        "bits saved": round(fields["saved_bits"]),
    }
    head = fields["variant_of"]
    remarks = [] if head is None else [f"A variant of pattern {head + 1}."]
    remarks += counts_lines(fields.get("counts"))
    return replace(card, measures=measures, occurrences=fields["count"], remarks=remarks)
