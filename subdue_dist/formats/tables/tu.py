"""Reads a folder in the layout of the TU Dortmund graph collections."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import read_bytes
from subdue_dist.common.io.notes import Note
from subdue_dist.common.io.tokens import plain_integers
from subdue_dist.formats.assemble import (
    UNLABELLED_EDGE,
    UNLABELLED_VERTEX,
    Edges,
    Examples,
    Labels,
    Vertices,
    assemble,
)
from subdue_dist.formats.detect import files_in, plain_name
from subdue_dist.formats.mirrored import distinct_rows, one_way
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Column, open_source
from subdue_dist.formats.tables.sheet import Sheet
from subdue_dist.model.graph import Graph
from subdue_dist.model.reading import Reading

_USED = ("a", "graph_indicator", "graph_labels", "node_labels", "edge_labels")
_MAP_HEADING = re.compile(r"(?im)^(node|edge|class) labels were converted.*")
_MAP_ENTRY = re.compile(r"(?m)^[ \t]*(-?\d+)[ \t]+(\S.*?)\s*$")


def read(folder: Path, options: ReadOptions, note: Note) -> Graph:
    files = _files(folder)
    decode = (
        (options.earlier.tables or {}).get("decoded") if options.decode is None else options.decode
    )
    maps = _label_maps(files.pop("label_readme", None), folder) if decode else {}
    for part in sorted(files.keys() - set(_USED)):
        hint = "; --decode gives the labels the names that it lists" * (part == "label_readme")
        note(f"{files[part]} is not used{hint}")
    (example,), _ = _numbers(files["graph_indicator"], 1, None)
    (source, target), lines = _numbers(files["a"], 2, len(example))
    if len(crossing := lines[example[source] != example[target]]):
        raise InputError("the edge joins two graphs", files["a"], int(crossing[0]))
    sizes = np.bincount(example)
    vertex_labels = _labels(
        files.get("node_labels"), len(example), UNLABELLED_VERTEX, maps.get("node")
    )
    edge_labels = _labels(files.get("edge_labels"), len(source), UNLABELLED_EDGE, maps.get("edge"))
    classes = None
    if "graph_labels" in files:
        classes = tuple(_labels(files["graph_labels"], len(sizes), "", maps.get("class")).texts())
    kept = _distinct_edges(source, target, edge_labels.codes, files, bool(options.directed))
    names = tuple(map(str, range(1, len(sizes) + 1)))
    order = np.argsort(example, kind="stable")
    position = np.argsort(order)
    graph = assemble(
        Vertices(order + 1, Labels(vertex_labels.names, vertex_labels.codes[order])),
        Edges(
            position[source[kept]],
            position[target[kept]],
            Labels(edge_labels.names, edge_labels.codes[kept]),
            bool(options.directed),
        ),
        Examples(np.append(0, np.cumsum(sizes)), np.ones(len(sizes), bool), classes, names),
    )
    return replace(graph, reading=Reading(tables={"decoded": True})) if decode else graph


def _label_maps(readme: Path | None, folder: Path) -> dict[str, list[dict[str, str]]]:
    """For `node`, `edge` and `class`: the name of each number, in each component of the label."""
    text = read_bytes(readme).decode("utf-8-sig", "replace") if readme else ""
    _, *sections = _MAP_HEADING.split(text)
    if not sections:
        raise InputError("--decode needs the maps of a file NAME_label_readme.txt", folder)
    return {
        kind.lower(): [
            dict(entries)
            for component in re.split(r"(?m)^Component \d+:", section)
            if (entries := _MAP_ENTRY.findall(component))
        ]
        for kind, section in zip(sections[::2], sections[1::2], strict=True)
    }


def _distinct_edges(
    source: NDArray[Any],
    target: NDArray[Any],
    label: NDArray[Any],
    files: dict[str, Path],
    directed: bool,
) -> NDArray[Any]:
    """The file is a matrix, so a repeated row is the same edge, unless its attributes differ."""
    if directed:
        kept = distinct_rows(source, target, label)
    else:
        kept = distinct_rows(np.minimum(source, target), np.maximum(source, target), label)
    if "edge_attributes" in files and len(distinct_rows(source, target, label)) < len(source):
        attributes = _labels(files["edge_attributes"], len(source), "").codes
        kept = distinct_rows(source, target, label.astype(np.int64) << 32 | attributes)
        return kept if directed else kept[one_way(source[kept], target[kept], label[kept])]
    return kept


def _files(folder: Path) -> dict[str, Path]:
    """The data set's files by the end of their names, such as `node_labels`."""
    paths = {plain_name(path).name: path for path in files_in(folder)}
    prefixes = [name.removesuffix("a.txt") for name in paths if name.endswith("_a.txt")]
    if len(prefixes) != 1:
        raise InputError(f"a TU folder holds one file NAME_A.txt, not {len(prefixes)}", folder)
    files = {
        name.removeprefix(prefixes[0]).removesuffix(".txt"): path
        for name, path in paths.items()
        if name.startswith(prefixes[0])
    }
    if "graph_indicator" not in files:
        raise InputError("the folder lacks NAME_graph_indicator.txt", folder)
    return files


def _numbers(path: Path, width: int, most: int | None) -> tuple[list[NDArray[Any]], NDArray[Any]]:
    """Columns of numbers from 1 to `most` (by default the rows), less one, and each row's line."""
    columns, line_column = [Column(np.int64) for _ in range(width)], Column(np.int32)
    with open_source(path) as source:
        for rows in Sheet(source, ",").rows(1, width):
            line_column.extend(rows.lines)
            for number, column in enumerate(columns):
                column.extend(plain_integers(*rows.column(number)))
    lines, values = line_column.take(), [column.take() for column in columns]
    most = len(lines) if most is None else most
    for numbers in values:
        if len(wrong := lines[(numbers < 1) | (numbers > most)]):
            raise InputError(f"expected a whole number from 1 to {most:,}", path, int(wrong[0]))
    return [numbers - 1 for numbers in values], lines


def _labels(
    path: Path | None, count: int, default: str, maps: list[dict[str, str]] | None = None
) -> Labels:
    if path is None:
        return Labels.same(default, count)
    with open_source(path) as source:
        # No tab is expected, so the whole line is the label, even one of several parts.
        (labels,), _ = Sheet(source, "\t").text_columns(1, 1)
    if len(labels.codes) != count:
        raise InputError(f"expected {count:,} labels, one a line, not {len(labels.codes):,}", path)
    if not maps:
        return labels
    return Labels([_decoded(name, maps, path) for name in labels.names], labels.codes)


def _decoded(label: str, maps: list[dict[str, str]], path: Path) -> str:
    numbers = [number.strip() for number in label.split(",")]
    try:
        return ", ".join(names[number] for names, number in zip(maps, numbers, strict=True))
    except (KeyError, ValueError):
        raise InputError(f"the label readme has no name for {label!r}", path) from None
