"""Reads a byte range of an edge list, and one of its table of vertices."""

import os
from operator import add, and_, or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.io.notes import Note
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.agreement import (
    agreed_ids,
    agreed_keys,
    agreed_labels,
    faultless,
    positions_of,
    require,
)
from subdue_dist.distribution.record_ranges import are_mirror_images
from subdue_dist.distribution.routing import Route, route_to_ranges, scrambled
from subdue_dist.distribution.slices import Outline, Slice
from subdue_dist.formats import ReadOptions
from subdue_dist.formats.assemble import UNLABELLED_VERTEX, Labels
from subdue_dist.formats.names import FIRST_TEXT_KEY, Keys, Names, VertexIndex
from subdue_dist.formats.source import open_source
from subdue_dist.formats.tables import edge_list
from subdue_dist.formats.tables.columns import Layout
from subdue_dist.formats.tables.layouts import edge_layout, vertex_layout
from subdue_dist.formats.tables.preamble import read_preamble
from subdue_dist.formats.tables.sheet import Sheet
from subdue_dist.formats.tables.sides import may_be_apart
from subdue_dist.formats.text.byte_range import divisible_size, line_start, open_range
from subdue_dist.model.edge_types import EdgeColumns
from subdue_dist.model.reading import Reading


def read_table_range(ranks: Ranks, path: str, options: ReadOptions, note: Note) -> Slice:
    """Collective. A table whose reading depends on all of its rows needs a serial read."""
    names = Names()

    def edge_table() -> tuple:
        with open_source(path) as source:
            preamble = read_preamble(source, options.columns is not None)
            sheet = Sheet(source, "\t" if options.format == "tsv" else None, options.quotes)
            layout = edge_layout(sheet, preamble, options, None, note)
            return preamble, sheet, layout, edge_list.vertices_file(source, options, note)

    preamble, sheet, layout, vertex_path = faultless(ranks, edge_table)
    require(ranks, not preamble.is_bipartite and may_be_apart(layout, options) is False)
    edges = _read_rows(ranks, sheet, layout, names, options)
    require(ranks, may_be_apart(layout, options, edges.keys) is False)
    # The first row may give the number of the others.
    first_targets = ranks.allgather_joined(edges.keys[1][:1])
    require(ranks, len(first_targets))
    require(ranks, first_targets[0] != ranks.allreduce(len(edges.lines), add) - 1)
    choices = {"edges": edges.choices}
    if vertex_path is None:
        ids, ends = _implied_vertices(ranks, names, edges.keys)
        vertex_labels = Labels.same(UNLABELLED_VERTEX, len(ids))
    else:

        def is_vertex(name: str) -> bool:
            key = names.key(name)
            return ranks.allreduce(any((keys == key).any() for keys in edges.keys), or_)

        require(ranks, len(set(sizes := ranks.allgather(divisible_size(vertex_path)))) == 1)
        require(ranks, sizes[0] > 0)

        def vertex_table() -> tuple:
            with open_source(vertex_path) as source:
                sheet = Sheet(source, quotes=options.quotes)
                return sheet, vertex_layout(sheet, is_vertex, options, None, note)

        sheet, layout = faultless(ranks, vertex_table)
        vertices = _read_rows(ranks, sheet, layout, names, options)
        choices["vertices"], vertex_labels = vertices.choices, vertices.labels
        ids = agreed_ids(ranks, names, vertices.keys[0])
        declared, *keys = agreed_keys(ranks, names, [*vertices.keys, *edges.keys])
        start = np.array([0, ranks.allreduce(len(ids), add)])
        ends = positions_of(ranks, declared, keys, start, np.array([0, len(edges.lines)]))

    labels, vertex_label, label = agreed_labels(ranks, vertex_labels, edges.labels)
    is_directed = preamble.directed is not False and options.directed is not False
    require(ranks, is_directed or not options.directed)
    columns = EdgeColumns(ends[0], ends[1], label, np.full(len(label), is_directed))
    start = np.array([0, len(vertex_label)])
    if preamble.directed is False:
        columns = columns.take(~are_mirror_images(ranks, columns, start))
    reading = Reading(tables=choices)
    outline = Outline(labels, vertex_label, start, np.ones(1, bool), None, None, reading)
    return Slice(outline, ids, columns)


def _read_rows(
    ranks: Ranks, sheet: Sheet, layout: Layout, names: Names, options: ReadOptions
) -> edge_list.Entries:
    """The `sheet` and its `layout` are of the file's first lines."""
    require(ranks, not layout.bins and not layout.extras)
    path, notes = os.fspath(sheet.source.path), list[str]()

    def read() -> edge_list.Entries:
        top = line_start(path, layout.first_line - 1)
        with open_range(path, ranks.rank, ranks.size, top) as source:
            own = Sheet(source, sheet.delimiter, options.quotes)
            return edge_list.read_entries(
                own, layout._replace(first_line=1), names, None, notes.append
            )

    rows = faultless(ranks, read)
    require(ranks, not notes)  # which count rows
    return rows


def _implied_vertices(
    ranks: Ranks, names: Names, ends: list[Keys]
) -> tuple[NDArray[Any], list[Ints]]:
    """This rank's share of the ids, and the vertex at each end of its edges."""
    keys = distinct(np.concatenate(ends))
    index = VertexIndex(keys)
    places = [index.positions(column) for column in ends]
    is_text = keys >= FIRST_TEXT_KEY
    ids, order = agreed_ids(ranks, names, keys), keys
    if ids.dtype.hasobject:
        require(ranks, is_text.all() and "#" not in ids)
        order = _order_of_texts(ranks, ids.tolist(), agreed_keys(ranks, names, [keys])[0], places)
    route = route_to_ranges(ranks, order)
    _, firsts, place = np.unique(route.send(order), return_index=True, return_inverse=True)
    ids = route.send(ids)
    require(ranks, (ids[firsts][place] == ids).all())  # not so for 7 among n7 and n07
    first = ranks.sum_before(len(firsts))
    position = route.reply((first + place).astype(np.int32))
    return ids[firsts], [position[each] for each in places]


def _order_of_texts(ranks: Ranks, ids: list[str], keys: Keys, places: list[Ints]) -> Keys:
    """The number in each id if all are numbered alike, or else the place of its first mention."""
    extremes = ranks.allreduce([min(ids), max(ids)] if ids else [], add)
    numbers = edge_list.numbers_in([*ids, *extremes])
    if ranks.allreduce(numbers is not None, and_):
        assert numbers is not None
        return numbers[: len(ids)]
    earlier = ranks.sum_before(len(places[0]))
    mentions = edge_list.first_mentions(places[0], places[1], len(ids)) + 2 * earlier
    route = Route(ranks, scrambled(keys) % ranks.size)
    # Mentions arrive in the order of the ranks, and so of the file.
    _, firsts, place = np.unique(route.send(keys), return_index=True, return_inverse=True)
    return route.reply(route.send(mentions)[firsts][place])
