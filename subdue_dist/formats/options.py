"""How to read a graph. This module is light: the command line imports it to print its help."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from subdue_dist.common.io.files import PathName
from subdue_dist.common.options import Options, option
from subdue_dist.formats.catalog import FORMATS
from subdue_dist.model.reading import Reading

GraphSource: TypeAlias = Any
"""A path, a Graph, a networkx graph, a DataFrame, an RDKit molecule, arrays, or a list of these."""
Role: TypeAlias = Literal["pattern", "compared", "classified", "example"]
"""What an input is to an earlier one. An `example` follows it in a list of inputs."""


@dataclass
class KeptPath:
    """A source that keeps its graph once that is read, since a pipe cannot be read twice."""

    path: str
    graph: Any = None

    def __fspath__(self) -> str:
        return self.path


def is_frame(source: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


@dataclass(frozen=True, eq=False)
class HeldFrame:
    """A DataFrame in place of a path. Unlike the frame, it can be compared and printed."""

    frame: Any = field(repr=False)

    def __fspath__(self) -> str:
        return "the DataFrame"

    __str__ = __fspath__


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """None leaves a choice to the format. See docs/reference/graph-formats.md."""

    title = "reading the graph"

    format: str | None = option(
        None, f"one of {', '.join(FORMATS)}; by default from the file's name or first lines", "NAME"
    )
    directed: bool | None = option(
        None,
        "read the edges of a gSpan file or TU folder as directed",
        opposite=("--undirected", "read edges as undirected, except the d lines of a .g file"),
        aliases=["-undirected"],
    )
    columns: str | Sequence[str | int] | None = option(
        None, "the columns of an edge list, by name or by number from 1", "SOURCE,TARGET[,LABEL]"
    )
    header: bool | None = option(
        None,
        "take the first row of an edge list as the names of its columns",
        opposite=("--no-header", "take the first row as an edge"),
    )
    quotes: bool | None = option(
        None,
        "let quotation marks enclose cells of a table, even of many lines",
        opposite=("--no-quotes", "take all quotation marks as text"),
    )
    bipartite: bool | None = option(
        None,
        "keep the ids of an edge list's sources apart from those of its targets",
        opposite=("--no-bipartite", "let an id name the same vertex in both columns"),
    )
    vertices: PathName | None = option(
        None, "a table of id,label for the vertices of an edge list", "FILE"
    )
    vertex_label: str | None = option(
        None, "the attribute or column that labels a vertex; A,B for several, '' for none", "NAME"
    )
    edge_label: str | None = option(
        None, "the attribute or column that labels an edge; A,B for several, '' for none", "NAME"
    )
    class_column: str | None = option(
        None, "the column or SDF item that holds a molecule's class; '' for none", "NAME"
    )
    decode: bool | None = option(
        None,
        "replace the numbers of a TU folder's labels and classes by the names in its label readme",
        opposite=("--no-decode", "keep the numbers (the default)"),
    )
    positive: str | int | None = option(
        None, "make the examples of every other class negative", "CLASS"
    )
    foreign_keys: Sequence[str] | None = option(
        None,
        "the table to which a column of a database refers; with none, the column is left out",
        "TABLE.COLUMN=TABLE",
        flag="--foreign-key",
        repeats=True,
    )
    bins: int | None = option(
        None, "cut the numbers of a table or of RDF into N ranges of about equal count", least=1
    )

    def __post_init__(self) -> None:
        if is_frame(self.vertices):
            object.__setattr__(self, "vertices", HeldFrame(self.vertices))
        super().__post_init__()
        if self.format is not None:
            object.__setattr__(self, "format", FORMATS.named(self.format).name)

    @property
    def earlier(self) -> Reading:
        """The choices made for an earlier input, which a reader follows and does not make again."""
        return Reading()

    @property
    def is_compared(self) -> bool:
        """Whether the graph is matched with another, so that a label need not repeat to count."""
        return False

    def like(self, reading: Reading, labels: Iterable[str], role: Role = "pattern") -> "ReadAlike":
        """The options for an input that goes with one that had this reading and these labels."""
        own = vars(self.only(ReadOptions))
        # An input that was loaded with other options does not impose them on the rest of its list.
        if self.directed is None and role != "example":
            own["directed"] = reading.directed
        for kind in reading.unlabelled if role != "example" else ():
            if own.get(f"{kind}_label", "") is None:
                own[f"{kind}_label"] = ""
        if role == "pattern":
            own |= {"format": None, "vertices": None, "positive": None, "class_column": None}
        return ReadAlike(**own, reading=reading, labels=frozenset(labels), role=role)


@dataclass(frozen=True, kw_only=True)
class ReadAlike(ReadOptions):
    """For an input that goes with another: its patterns, or what its classifier is given."""

    reading: Reading
    labels: frozenset[str]
    """Labels of the other input. They show what is a label where its reading does not."""
    role: Role

    @property
    def earlier(self) -> Reading:
        return self.reading

    @property
    def is_compared(self) -> bool:
        return self.role == "compared"


@dataclass(frozen=True, kw_only=True)
class ReadToCompare(ReadOptions):
    """For the first of two graphs that are matched."""

    @property
    def is_compared(self) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class ConvertOptions(ReadOptions):
    title = "output"

    to: str | None = option(
        None, f"one of {', '.join(FORMATS.writable)}; by default from the output's name", "NAME"
    )
    drop_labels: Iterable[str] = option(
        (),
        "leave out the vertices and edges with such a label",
        "LABEL",
        flag="--drop-label",
        repeats=True,
    )
