"""The calls to Graphviz, which is an optional install."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from subdue_dist.common.extras import require


class Placement(NamedTuple):
    """In points, from the lower left corner."""

    width: float
    height: float
    places: dict[str, dict[str, str]]
    """The position attributes of each node, by its name, and of each link, by its key."""


def require_graphviz() -> None:
    require("pygraphviz", "draw", "drawing needs Graphviz")


def rendered(dot: str, format: str) -> bytes:
    with _opened(dot) as graph:
        return graph.draw(format=format, prog=graph.graph_attr["layout"])


def laid_out(dot: str) -> Placement:
    with _opened(dot) as graph:
        graph.layout(graph.graph_attr["layout"])
        items = {str(node): node for node in graph.nodes()}
        items |= {key: graph.get_edge(*ends, key) for *ends, key in graph.edges(keys=True)}
        places = {
            name: {kind: place for kind in ("pos", "lp") if (place := item.attr.get(kind))}
            for name, item in items.items()
        }
        _, _, width, height = map(float, graph.graph_attr["bb"].split(","))
    return Placement(width, height, places)


@contextmanager
def _opened(dot: str) -> Iterator[Any]:
    require_graphviz()
    from pygraphviz import AGraph

    with _without_warnings():
        graph = AGraph(string=dot)
        try:
            yield graph
        finally:
            graph.close()


@contextmanager
def _without_warnings() -> Iterator[None]:
    """The bundled font library complains on standard error about the system's newer settings."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
