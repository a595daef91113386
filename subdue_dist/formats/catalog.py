"""The graph formats. This module is light: each format's code is imported when it is needed.

A reader is `read(source, options, note) -> Graph`. Its source is an open `Source`, or the `Path`
of a folder. A writer is `write(graph, path, note)`.
"""

from collections.abc import Callable
from typing import Any

from subdue_dist.common.io.registry import Format, Registry

_Code = Callable[..., Any]


def _subdue() -> _Code:
    from subdue_dist.formats.text.subdue import read

    return read


def _subdue_writer() -> _Code:
    from subdue_dist.formats.text.subdue_writer import write_graph

    return write_graph


def _gspan() -> _Code:
    from subdue_dist.formats.text.gspan import read

    return read


def _gspan_writer() -> _Code:
    from subdue_dist.formats.text.subdue_writer import write_gspan

    return write_gspan


def _json() -> _Code:
    from subdue_dist.formats.attributed.json_graphs import read

    return read


def _subdue_json_writer() -> _Code:
    from subdue_dist.formats.attributed.json_graphs import write_subdue_json

    return write_subdue_json


def _node_link_writer() -> _Code:
    from subdue_dist.formats.attributed.json_graphs import write_node_link

    return write_node_link


def _edge_list() -> _Code:
    from subdue_dist.formats.tables.edge_list import read

    return read


def _csv_writer() -> _Code:
    from subdue_dist.formats.tables.edge_list_writer import write_csv

    return write_csv


def _tsv_writer() -> _Code:
    from subdue_dist.formats.tables.edge_list_writer import write_tsv

    return write_tsv


def _graphml() -> _Code:
    from subdue_dist.formats.attributed.graphml import read

    return read


def _graphml_writer() -> _Code:
    from subdue_dist.formats.attributed.graphml import write_graphml

    return write_graphml


def _gml() -> _Code:
    from subdue_dist.formats.attributed.gml import read

    return read


def _gml_writer() -> _Code:
    from subdue_dist.formats.attributed.gml import write_gml

    return write_gml


def _edge_dicts() -> _Code:
    from subdue_dist.formats.attributed.edge_dicts import read

    return read


def _listing() -> _Code:
    from subdue_dist.formats.attributed.results import read_table

    return read_table


def _smiles() -> _Code:
    from subdue_dist.formats.molecules.smiles import read

    return read


def _sdf() -> _Code:
    from subdue_dist.formats.molecules.sdf import read

    return read


def _smarts() -> _Code:
    from subdue_dist.formats.molecules.smarts import read

    return read


def _turtle() -> _Code:
    from subdue_dist.formats.rdf import read_turtle

    return read_turtle


def _ntriples() -> _Code:
    from subdue_dist.formats.rdf import read_ntriples

    return read_ntriples


def _tu() -> _Code:
    from subdue_dist.formats.tables.tu import read

    return read


def _sqlite() -> _Code:
    from subdue_dist.formats.tables.sqlite import read

    return read


def _tables() -> _Code:
    from subdue_dist.formats.tables.table_folder import read

    return read


def _shards() -> _Code:
    from subdue_dist.formats.shards import read

    return read


LABELS = ("vertex_label", "edge_label")
_EDGE_LIST = ("columns", "header", "quotes", "vertices", "bipartite", "bins", *LABELS)
_DATABASE = ("foreign_keys", "bins")
_TABLES = (*_EDGE_LIST, "foreign_keys")
_SMILES = ("columns", "header", "quotes", "class_column")
SPECIAL_OPTIONS = (*_TABLES, "class_column")

FORMATS = Registry(
    Format("subdue", "SUBDUE's format", (".g",), _subdue, _subdue_writer, other_names=("g",)),
    Format("gspan", "gSpan", (".gspan", ".lg", ".data"), _gspan, _gspan_writer, (), ("lg",)),
    Format("subdue-json", "Python Subdue's JSON", (".json",), _json, _subdue_json_writer, LABELS),
    Format("csv", "a CSV edge list", (".csv",), _edge_list, _csv_writer, _EDGE_LIST),
    Format("tsv", "a TSV edge list", (".tsv",), _edge_list, _tsv_writer, _EDGE_LIST),
    Format("graphml", "GraphML", (".graphml",), _graphml, _graphml_writer, LABELS),
    Format("gml", "GML", (".gml",), _gml, _gml_writer, LABELS),
    Format(
        "node-link",
        "node-link JSON",
        (".node-link.json",),
        _json,
        _node_link_writer,
        LABELS,
        ("nodelink",),
    ),
    Format("edgelist", "networkx's edge list", (), _edge_dicts, options=("edge_label",)),
    Format("listing", "the CSV of `frequent`", (), _listing),
    Format("parquet", "a Parquet edge list", (".parquet", ".pq"), _edge_list, options=_EDGE_LIST),
    Format("smiles", "SMILES", (".smi", ".smiles", ".ism"), _smiles, None, _SMILES, ("smi",)),
    Format("sdf", "SDF", (".sdf", ".sd", ".mol"), _sdf, options=("class_column",)),
    Format("smarts", "SMARTS", (".smarts", ".sma"), _smarts),
    Format("turtle", "Turtle", (".ttl",), _turtle, None, ("bins",), ("ttl",)),
    Format("ntriples", "N-Triples", (".nt",), _ntriples, None, ("bins",), ("nt", "n-triples")),
    Format("tu", "a TU folder", (), _tu, options=("decode",)),
    Format("sqlite", "an SQLite database", (), _sqlite, options=_DATABASE),
    Format("tables", "a folder of tables", (), _tables, options=_TABLES),
    Format("shards", "a folder of shards", (), _shards),
)
FOLDER_FORMATS = ("tu", "tables", "shards")
