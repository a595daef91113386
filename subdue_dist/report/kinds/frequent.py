"""The summary of `subdue frequent`."""

from collections.abc import Iterator

from subdue_dist.common.mining.wording import RANKING
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.frequent.result import Summary
from subdue_dist.model.graph import Graph
from subdue_dist.report.cards import IMAGE_SUPPORT, subgraph_card
from subdue_dist.report.frequent import summary_lines
from subdue_dist.report.surroundings import locator


def text(summary: Summary) -> Iterator[str]:
    return summary_lines(summary)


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
