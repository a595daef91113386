"""Whether the two ends of an edge list are numbered apart, as under `user_id,item_id`."""

import re

import numpy as np

from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.names import Keys, Names
from subdue_dist.formats.options import ReadAlike, ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.tables.columns import Layout

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ID_WORDS = frozenset(("id", "ids", "idx", "index", "key", "no", "nr", "num", "number"))
_JOINED_ID = re.compile(r"(?<=\w{3})id$")
_KINDS = [
    frozenset(words.split())
    for words in (
        "user customer client member person people author actor student patient employee reader "
        "visitor reviewer player voter buyer shopper listener viewer uid",
        "item product movie film book song track artist album game article paper video anime "
        "recipe joke business restaurant hotel venue app news post page sku iid",
        "order basket transaction invoice session cart",
        "course school department project team group club company store event",
        "tag category genre topic keyword",
        "drug compound",
        "gene protein",
        "disease symptom diagnosis",
    )
]
"""No word of one group names the same things as a word of another."""
_ROLES = [
    frozenset(words.split())
    for words in (
        "source src target tgt dst dest destination from to start end head tail subject object "
        "parent child origin orig u v a b node vertex",
        "sender receiver recipient payer payee caller callee lender borrower",
        "user person member friend follower followee followed following neighbor neighbour",
        "employee manager boss supervisor",
        "paper citing cited",
    )
]
"""Any two words of a group are parts that things of one kind play."""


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
    is_apart = may_be_apart(layout, options)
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
    source, target = ("_".join(_stem(layout.names[column])) for column in layout.ids)
    is_named = layout.header and "" != source != target != ""
    return [source, target] if is_named else ["left", "right"]


def may_be_apart(layout: Layout, options: ReadOptions) -> bool | None:
    """None if the header leaves it in doubt. It matters only if some id is in both columns."""
    if options.bipartite is not None:
        return options.bipartite
    return bool(layout.header) and names_two_kinds(*(layout.names[end] for end in layout.ids))


def names_two_kinds(*names: str) -> bool | None:
    source, target = stems = [set(_stem(name)) for name in names]
    if not source or not target:
        return False
    kinds = [[bool(stem & group) for group in _KINDS] for stem in stems]
    if all(map(any, kinds)) and not any(map(min, *kinds)):
        return True
    if source & target or any(source & group and target & group for group in _ROLES):
        return False
    return None if all(_stem(name) != _words(name) for name in names) else False


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name)]


def _stem(name: str) -> list[str]:
    """The words of a column's name, less those that say `id`."""
    return [_JOINED_ID.sub("", word) for word in _words(name) if word not in _ID_WORDS]
