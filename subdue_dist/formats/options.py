"""How to read a graph. This module is light: the command line imports it to print its help."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias, TypedDict

from subdue_dist.common.errors import UsageError

FilePath: TypeAlias = str | PathLike[str]
GraphSource: TypeAlias = Any
"""A path, a Graph, a networkx graph, arrays, or a list of these."""

WRITABLE_FORMATS = ("subdue", "gspan", "subdue-json", "csv", "tsv", "graphml", "gml", "node-link")
FORMATS = (*WRITABLE_FORMATS, "edgelist", "tu", "sqlite", "tables")
_OTHER_NAMES = {"g": "subdue", "lg": "gspan", "nodelink": "node-link"}


@dataclass
class KeptPath:
    """A source that keeps its graph once that is read, since a pipe cannot be read twice."""

    path: str
    graph: Any = None

    def __fspath__(self) -> str:
        return self.path


def format_named(name: str, known: Sequence[str] = FORMATS) -> str:
    format = _OTHER_NAMES.get(name.lower(), name.lower())
    if format not in known:
        raise UsageError(f"the format must be one of {', '.join(known)}, not {name!r}")
    return format


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the format. See docs/graph-formats.md."""

    format: str | None = None
    directed: bool | None = None
    columns: str | Sequence[str | int] | None = None
    """An edge list's source, target and label columns, by name or by number from 1."""
    vertices: FilePath | None = None
    """A table of `id,label` that goes with an edge list."""
    vertex_label: str | None = None
    """The attribute or column that labels a vertex, or several with commas between them."""
    edge_label: str | None = None
    positive: str | int | None = None
    """The class whose examples are positive; the others become negative."""
    bins: int | None = None
    """The number of ranges into which each numeric column of a database is cut."""

    def __post_init__(self) -> None:
        if self.format is not None:
            object.__setattr__(self, "format", format_named(self.format))
        if self.bins is not None and self.bins < 1:
            raise UsageError(f"--bins must be 1 or more, not {self.bins}")


class ReadKeywords(TypedDict, total=False):
    """The fields of ReadOptions, as keyword arguments."""

    format: str | None
    directed: bool | None
    columns: str | Sequence[str | int] | None
    vertices: FilePath | None
    vertex_label: str | None
    edge_label: str | None
    positive: str | int | None
    bins: int | None
