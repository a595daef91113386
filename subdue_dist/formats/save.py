"""From a Graph to a file in any format that can be written."""

from dataclasses import dataclass, field

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName, check_apart, check_writable
from subdue_dist.common.io.notes import Note, excerpt, unasked
from subdue_dist.common.options import public
from subdue_dist.formats.assemble import without_labels
from subdue_dist.formats.catalog import FORMATS
from subdue_dist.formats.flat import vertices_path
from subdue_dist.formats.load import load_graph
from subdue_dist.formats.options import ConvertOptions, GraphSource, ReadOptions
from subdue_dist.model.graph import Graph


def save_graph(graph: Graph, path: PathName, format: str | None = None) -> list[str]:
    """Write the graph. Return what the format could not hold, and what reading it back needs."""
    remarks: list[str] = []
    FORMATS.writer(_output_format(path, format))(graph, path, remarks.append)
    return remarks


@dataclass(frozen=True)
class _Convert(ConvertOptions):
    source: GraphSource
    destination: PathName
    note: Note = field(default=unasked, kw_only=True)


@public(_Convert)
def convert(call: _Convert) -> list[str]:
    """Read any source and write it, less the vertices and edges that have one of `drop_labels`.

    Return a list of what the format could not hold, and of what reading it back needs.
    """
    source, destination, drop_labels = call.source, call.destination, call.drop_labels
    format = _output_format(destination, call.to)
    check_writable(destination)
    options = call.only(ReadOptions)
    inputs = [*(source if isinstance(source, list | tuple) else [source]), options.vertices]
    check_apart(destination, inputs, folders=True)
    if format in ("csv", "tsv"):
        check_apart(vertices_path(destination), inputs, folders=True)
    graph = load_graph(source, options, call.note)
    if dropped := {drop_labels} if isinstance(drop_labels, str) else set(drop_labels):
        graph = _dropping(graph, dropped, call.note)
    return save_graph(graph, destination, format)


def _output_format(path: PathName, format: str | None) -> str:
    return FORMATS.for_output(path, format or ("subdue" if path == "-" else None))


def _dropping(graph: Graph, labels: set[str], note: Note) -> Graph:
    if unknown := labels.difference(graph.labels):
        raise UsageError(f"--drop-label: nothing has the label {excerpt(min(unknown))}")
    kept = without_labels(graph, labels)
    if not kept.vertex_count:
        raise UsageError("--drop-label leaves no vertex")
    vertices, edges = graph.vertex_count - kept.vertex_count, graph.edge_count - kept.edge_count
    note(f"dropped {vertices:,} vertices and {edges:,} edges")
    return kept
