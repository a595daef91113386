"""What the page says about each kind of result. It reads their JSON, so saved ones serve too."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Report, changed_options
from subdue_dist.model.graph import Graph
from subdue_dist.model.settings import Settings
from subdue_dist.report import overviews
from subdue_dist.report.cards import subgraph_card, substructure_card
from subdue_dist.report.classifier_page import classification_report, classifier_report
from subdue_dist.report.diagrams import Fields, Surroundings

_COMPRESSION = (
    "how many times {} the graph gets when each occurrence is replaced by one vertex, "
    "counting the pattern itself. Above 1, the pattern pays for itself."
)
_VALUES = {
    "mdl": _COMPRESSION.format("shorter, in bits,"),
    "size": _COMPRESSION.format("smaller, in vertices and edges,"),
    "setcover": "the share of examples that it gets right, by being in the positive ones and "
    "not in the negative ones. 1 is perfect.",
}
_OCCURRENCES = "the separate places where it was found. They share no vertex, unless by --overlap."


def report_of(document: Fields, graph: Graph | None) -> Report:
    """Given the input `graph`, occurrences are drawn in their surroundings."""
    kinds = {
        "classifier": classifier_report,
        "nodes": classifier_report,
        "confusion": classification_report,
        "concepts": _clustering,
        "productions": _grammar,
        "iterations": _discovery,
        "substructures": _finding,
        "top": _frequent,
    }
    kind = next((build for key, build in kinds.items() if key in document), None)
    if kind is None:
        raise UsageError("this result holds no pattern to draw")
    report = kind(document, Surroundings(graph) if graph else None)
    facts = {**(_graph_facts(graph) if graph else {}), **report.facts}
    return replace(report, facts=facts, stopped=document.get("stopped") or report.stopped)


def _graph_facts(graph: Graph) -> dict[str, str]:
    facts = {}
    if graph.example_count > 1:
        negative = int((~graph.positive).sum())
        facts["Examples"] = f"{graph.example_count:,}" + f" ({negative:,} negative)" * (
            negative > 0
        )
    sizes = {"Vertices": graph.vertex_count, "Edges": graph.edge_count, "Labels": len(graph.labels)}
    return facts | {name: f"{count:,}" for name, count in sizes.items()}


def _searched(document: Fields, command: str, cards: Sequence[Card], **fields: Any) -> Report:
    """A report of the beam search, or of something built on it."""
    settings = dict(document.get("settings", {}))
    measure = settings.get("eval") or document.get("eval", "mdl")
    settings.pop("compress", None)
    options = changed_options(settings, Settings, ("eval", "beam", "nsubs"))
    if ended := document.get("ended"):
        fields["remarks"] = [f"There were no more rounds: {ended}."]
    fields.setdefault("total", len(cards))
    terms = {"value": _VALUES[measure], "occurrences": _OCCURRENCES}
    return Report(command, cards=cards, unit="vertices", terms=terms, options=options, **fields)


def _discovery(document: Fields, around: Surroundings | None) -> Report:
    levels = document.get("derivation", {}).get("levels", [])
    entries = [
        (level["label"], level, ["Given beforehand."]) for level in levels if level["predefined"]
    ]
    found = iter(levels[len(entries) :])
    iterations = document["iterations"]
    for number, iteration in enumerate(iterations, 1):
        level = next(found, None)
        for rank, fields in enumerate(iteration["substructures"], 1):
            if iteration.get("negative", {}).get("examples"):
                fields = {"negative": {"examples": 0}, **fields}
            name = f"Round {number}, pattern {rank}" if len(iterations) > 1 else f"Pattern {rank}"
            entries.append((level["label"] if level and rank == 1 else name, fields, []))
    cards = [
        substructure_card(name, fields, around, notes)
        for name, fields, notes in entries[:MOST_CARDS]
    ]
    overview = None
    if len(levels) > 1:
        overview = overviews.hierarchy(levels, cards)
    report = _searched(
        document,
        "subdue discover",
        cards,
        title="Substructures",
        introduction="A substructure is a connected pattern of labelled vertices and edges that "
        "repeats in the graph. These are the best that the search met.",
        total=len(entries),
        ranking="round by round, the best of each first" if len(iterations) > 1 else "by value",
        overview=overview,
    )
    if len(iterations) == 1 and "ended" in iterations[0]:
        return replace(report, remarks=[f"The search ended: {iterations[0]['ended']}."])
    return report


def _described(document: Fields, around: Surroundings | None, shown: list[Fields]) -> list[Card]:
    """A card for each level, with the vertices' labels as `shown` has them."""
    levels = document["derivation"]["levels"][:MOST_CARDS]
    return [
        substructure_card(level["label"], {**level, "shown": fields["vertices"]}, around)
        for level, fields in zip(levels, shown, strict=False)
    ]


def _clustering(document: Fields, around: Surroundings | None) -> Report:
    concepts = document["concepts"]
    cards = _described(document, around, concepts)
    return _searched(
        document,
        "subdue cluster",
        cards,
        title="Concepts",
        introduction="A concept is a pattern that repeats in the graph. Its occurrences are the "
        "members of one cluster.",
        total=len(concepts),
        ranking="in the order in which they were found",
        overview=overviews.lattice(concepts, cards) if cards else None,
    )


def _grammar(document: Fields, around: Surroundings | None) -> Report:
    productions = document["productions"]
    cards = _described(document, around, productions)
    report = _searched(
        document,
        "subdue grammar",
        cards,
        title="Grammar rules",
        introduction="A grammar tells the graph as rules, each of which names a pattern that "
        "repeats, and a start graph that uses those names.",
        total=len(productions),
        ranking="in the order in which they were found",
        overview=overviews.rules(productions, cards, document["derivation"]["graph"]),
    )
    switches = ("recursion", "variables")
    options = {name: value for name, value in report.options.items() if name not in switches}
    off = {f"no_{name}": not document["settings"][name] for name in switches}
    return replace(report, options=options | off)


def _finding(document: Fields, around: Surroundings | None) -> Report:
    found = document["substructures"]
    cards = [
        substructure_card(f"Pattern {number}", fields, around)
        for number, fields in enumerate(found[:MOST_CARDS], 1)
    ]
    if not any("lengths" in fields for fields in found):
        cards = [_without_value(card) for card in cards]
    return _searched(
        document,
        "subdue find",
        cards,
        title="Given patterns",
        introduction="These patterns were given, and the graph was searched for them.",
        total=len(found),
        ranking="as they were given",
    )


def _without_value(card: Card) -> Card:
    return replace(card, measures={k: v for k, v in card.measures.items() if k != "value"})


def _frequent(document: Fields, around: Surroundings | None) -> Report:
    options = document["options"]
    share = f"{options['min_support']:,} of the {counted(document['examples'], 'example')}"
    kept = {
        "frequent": "",
        "closed": " Any that lies inside a larger one with the same support is left out.",
        "maximal": " Any that lies inside a larger frequent one is left out.",
    }
    top = enumerate(document["top"][:MOST_CARDS], 1)
    return Report(
        "subdue frequent",
        title="Frequent subgraphs",
        introduction=f"Each of these connected patterns occurs in at least {share}."
        + kept[options["keep"]],
        cards=[subgraph_card(f"Pattern {rank}", fields, around) for rank, fields in top],
        total=document["subgraphs"],
        ranking="by edges times support",
        unit="vertices",
        terms={"support": "the number of examples that hold the pattern."},
        facts={"Patterns found": f"{document['subgraphs']:,}"},
        options={
            name: options[name]
            for name in ("min_support", "keep", "minsize", "maxsize", "max_edges")
        },
        remarks=document["remarks"],
    )
