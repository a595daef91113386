"""The summary of `subdue frequent`."""

from collections.abc import Iterator

from subdue_dist.common.classes import counts_lines
from subdue_dist.common.mining.wording import RANKING, folded_lines, top_heading
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.common.results.wording import stop_text
from subdue_dist.frequent.result import FrequentSubgraph, Summary
from subdue_dist.model.examples import ExampleNames
from subdue_dist.model.graph import Graph
from subdue_dist.report.cards import IMAGE_SUPPORT, subgraph_card
from subdue_dist.report.surroundings import locator
from subdue_dist.report.text import example_text, numbering_lines, pattern_lines

_LISTED_OCCURRENCES = 3


def text(summary: Summary) -> Iterator[str]:
    query, sizes = summary.query, list(summary.by_edges)
    subgraphs = counted(summary.count, f"{query.keep} subgraph")
    share = f"in at least {query.min_support:,} of {counted(summary.examples, 'example')}"
    if query.support == "images":
        share = f"with at least {counted(query.support_among(1), 'image')} of each vertex"
    span = f"{sizes[0]} to " if len(sizes) > 1 else ""
    yield f"{subgraphs} {share}" + (f", with {span}{counted(sizes[-1], 'edge')}." if sizes else ".")
    yield from summary.remarks
    if summary.top:
        yield from ("", top_heading(len(summary.top), "edges x support"))
    for rank, subgraph in enumerate(summary.top, 1):
        yield ""
        yield from _subgraph_lines(
            rank, subgraph, _LISTED_OCCURRENCES * query.occurrences, summary.example_names
        )
    if summary.top and query.occurrences:
        yield from numbering_lines(summary.example_names)
    if summary.stopped:
        yield from ("", stop_text(summary.stopped))


def page(document: Fields, graph: Graph | None) -> Report:
    locate = locator(document, graph)
    options = document["options"]
    share = f"{options['min_support']:,} of the {counted(document['examples'], 'example')}"
    condition = f"Each of these connected patterns occurs in at least {share}."
    support = "the number of examples that hold the pattern."
    if options.get("support") == "images":
        condition = (
            "In each of these connected patterns, every vertex is played by at least "
            f"{options['min_support']:,} of the graph's vertices."
        )
        support = IMAGE_SUPPORT
    kept = {
        "frequent": "",
        "closed": " Any that lies inside a larger one with the same support is left out.",
        "maximal": " Any that lies inside a larger frequent one is left out.",
    }
    top = enumerate(document["top"][:MOST_CARDS], 1)
    return Report(
        "subdue frequent",
        title="Frequent subgraphs",
        introduction=condition + kept[options["keep"]],
        cards=[subgraph_card(f"Pattern {rank}", fields, locate) for rank, fields in top],
        total=document["subgraphs"],
        ranking=RANKING,
        unit="vertices",
        terms={"support": support},
        facts={"Patterns found": f"{document['subgraphs']:,}"},
        options={
            name: options[name]
            for name in ("min_support", "keep", "minsize", "maxsize", "max_edges")
        },
        remarks=document["remarks"],
    )


def _subgraph_lines(
    rank: int, subgraph: FrequentSubgraph, listed: int, names: ExampleNames
) -> Iterator[str]:
    found = subgraph.occurrences
    assert found is not None
    support = f"{subgraph.support:,}" + " or more" * (not subgraph.exact)
    times = f"{max(len(found.instances), len(subgraph.examples)):,}"
    times += " or more" * (not found.complete)
    yield f"({rank}) Subgraph: support = {support}, occurrences = {times}"
    yield from pattern_lines(subgraph.pattern)
    yield from (f"  {line}" for line in counts_lines(subgraph.counts))
    yield from (f"  {line}" for line in folded_lines(subgraph.folded))
    for example, ids in found.instances[:listed]:
        yield f"  in {example_text(names, example)}: {', '.join(map(str, ids))}"
