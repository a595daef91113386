"""Whether the two ends of an edge list are numbered apart, as under `user_id,item_id`."""

from collections.abc import Sequence

import numpy as np

from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.names import FIRST_TEXT_KEY, Keys, Names
from subdue_dist.formats.options import ReadAlike, ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.tables.column_names import names_two_kinds, stem_of
from subdue_dist.formats.tables.columns import Layout


def chosen_sides(
    layout: Layout, ends: list[Keys], names: Names, source: Source, options: ReadOptions, note: Note
) -> list[str] | None:
    """The name of each side: none for one numbering, and None if that was never in doubt."""
    earlier = options.earlier.tables or {}
    # What `convert` wrote of such a graph has the sides in its ids and labels already.
    marks = tuple(f"{side}:" for side in earlier.get("sides", ()))
    if any(names.spell(key).startswith(marks) for key in ends[0][: len(marks)]):
        return None
    if "sides" in earlier and options.bipartite is None:
        return earlier["sides"]
    if options.bipartite is not None:
        return (earlier.get("sides") or _side_names(layout)) if options.bipartite else []
    is_apart = may_be_apart(layout, options, ends)
    if is_apart is False or not (is_shared := np.isin(ends[0], ends[1])).any():
        return None
    shared = names.spell(ends[0][is_shared.argmax()])
    first, second = (excerpt(f"{layout.names[end]} {shared}") for end in layout.ids)
    sides = _side_names(layout)
    if is_apart is None or options.vertices is not None or isinstance(options, ReadAlike):
        raise source.error(
            f"{first} and {second} could be one vertex or two; say one with --no-bipartite, "
            f"or two with --bipartite, which makes ids such as {excerpt(f'{sides[0]}:{shared}')}"
        )
    note(f"{source.path}: {first} and {second} are two vertices (see --no-bipartite)")
    return sides


def keys_apart(ends: list[Keys], sides: list[str], names: Names) -> list[Keys]:
    """Those of the ids `user:1` and `item:1`."""
    columns = []
    for side, keys in zip(sides, ends, strict=True):
        distinct, places = np.unique(keys, return_inverse=True)
        ids = [f"{side}:{name}" for name in names.ids(distinct).tolist()]
        columns.append(names.keys_of(ids)[places])
    return columns


def _side_names(layout: Layout) -> list[str]:
    """Such as `user` and `item`."""
    source, target = ("_".join(stem_of(layout.names[column])) for column in layout.ids)
    is_named = layout.header and "" != source != target != ""
    return [source, target] if is_named else ["left", "right"]


def may_be_apart(layout: Layout, options: ReadOptions, ends: Sequence[Keys] = ()) -> bool | None:
    """None if the header leaves it in doubt. It matters only if some id is in both columns."""
    if options.bipartite is not None:
        return options.bipartite
    if not layout.header:
        return False
    names = [layout.names[end] for end in layout.ids]
    # A table of vertices has one row for each id, so a loop is then just a loop.
    loops = ends[0][ends[0] == ends[1]] if ends and options.vertices is None else []
    return names_two_kinds(*names, has_loop=bool(np.any(np.less(loops, FIRST_TEXT_KEY))))
