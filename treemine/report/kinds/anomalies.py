"""The result of `treemine anomalies`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from subdue_dist.analysis.anomalies.result import PlainEdge, Shape
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.report import Occurrence, Report
from subdue_dist.common.results.result import Fields
from subdue_dist.common.results.wording import wrapped
from subdue_dist.report.shared.anomalies import anomaly_lines
from subdue_dist.report.shared.anomaly_page import Drawable, Program, anomalies_page
from treemine.analysis.anomalies import TreeAnomalies, TreeAnomaly
from treemine.model.excerpts import source_of
from treemine.model.forest import Forest
from treemine.report.diagrams import place
from treemine.report.kinds.summary import calls
from treemine.report.text import source_lines

_MOST_SOURCE_LINES = 2


def text(result: TreeAnomalies, top: int = 10) -> Iterator[str]:
    forest = result.forest
    subject = f"{counted(forest.n_trees, 'tree')}: {counted(forest.n_nodes, 'node')}"
    return anomaly_lines(result, top, subject, _spelled, _source)


def page(document: Fields, forest: Forest | None) -> Report:
    def read(pattern: Fields, fields: Fields) -> Drawable:
        edges = ((parent, node, "", True) for node, parent in enumerate(pattern["parents"]) if node)
        normal = Shape(tuple(pattern["labels"]), tuple(edges))
        tree, node = _site(fields)
        title = f"tree {tree}" + f", at node {node}" * (node != "")
        surrounded = None
        if forest and _is_of(forest, fields):
            surrounded = partial(_surrounded, forest, fields)
        shape = _edited(normal, fields["edits"])
        return Drawable(normal, shape, fields["nodes"], title, surrounded, fields["positions"])

    program = Program("treemine", True, TreeAnomalies.place_columns, _site, read)
    return anomalies_page(document, program)


def _site(fields: Fields) -> tuple[Any, Any]:
    return fields["tree"], fields["nodes"][fields["deviations"][0]["near"]]


def _surrounded(forest: Forest, fields: Fields) -> Occurrence:
    nodes = sorted(node for node in fields["positions"] if node is not None)
    parents = [-1, *map(nodes.index, forest.parent[nodes[1:]].tolist())]
    return place(forest, parents, nodes)._replace(source=source_of(forest, fields["marked"]))


def _spelled(normal: Any) -> str:
    return calls(normal.pattern)


def _source(anomaly: TreeAnomaly) -> list[str]:
    source = source_of(anomaly.forest, anomaly.marked)
    lines = source_lines(source, f"tree {anomaly.tree}")
    return wrapped(" ".join(line.strip() for line in lines), _MOST_SOURCE_LINES)


def _is_of(forest: Forest, fields: Fields) -> bool:
    """A saved result may be given trees that are not its own."""
    return all(
        0 <= node < forest.n_nodes
        and forest.tree_id(forest.tree[node]) == fields["tree"]
        and forest.node_id(node) == id_
        for node, id_ in zip(fields["positions"], fields["nodes"], strict=True)
        if node is not None
    )


def _edited(normal: Shape, edits: list[Fields]) -> Shape:
    labels, edges = list(normal.labels), list(normal.edges)
    for edit in edits:
        node = edit["node"]
        if edit["edit"] == "add node":
            edge: PlainEdge = edit.get("parent", node), edit.get("child", node), "", True
            labels.append(edit["label"])
            edges.append(edge)
        elif edit["edit"] == "remove node":
            labels[node] = edges[node - 1] = None
        else:
            labels[node] = edit["label"]
    return Shape(tuple(labels), tuple(edges))
