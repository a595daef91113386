"""What the words of a header say of an edge list's two ends."""

import re
from collections.abc import Sequence

from subdue_dist.common.io.csv_file import plain

SURE_END_NAMES = (
    *(("source", "target"), ("source", "destination"), ("from", "to")),
    *(("src", "dst"), ("src", "dest"), ("src", "tgt")),
)
# These others could also be the two ends of an edge.
_END_NAMES = (
    *SURE_END_NAMES,
    *(("head", "tail"), ("subject", "object"), ("start", "end")),
    *(("parent", "child"), ("node1", "node2"), ("u", "v")),
)
_END_SUFFIXES = ("", "id", "node", "nodeid", "nid", "vertex")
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
        "parent child origin orig u v a b i j x y node vertex current next previous prev",
        "sender receiver recipient payer payee caller callee lender borrower",
        "user person member friend follower followee followed following neighbor neighbour",
        "employee manager boss supervisor",
        "paper citing cited",
    )
]
"""Any two words of a group are parts that things of one kind play."""
_USUAL_WORDS = frozenset(word for group in _KINDS + _ROLES for word in group if len(word) > 1)


def named_ends(names: Sequence[str], pairs: Sequence[tuple[str, str]] = _END_NAMES) -> list[int]:
    found = list(map(plain, names))
    for source, target in pairs:
        for suffix in _END_SUFFIXES:
            if source + suffix in found and target + suffix in found:
                return [found.index(source + suffix), found.index(target + suffix)]
    return []


def are_usual(names: Sequence[str]) -> bool:
    """Whether the row names its ends, or begins with two names that columns often have."""
    stems = [set(stem_of(name)) for name in names[:2] if not re.search(r"\d", name)]
    return bool(named_ends(names)) or sum(set() < stem <= _USUAL_WORDS for stem in stems) == 2


def names_two_kinds(*names: str, has_loop: bool = False) -> bool | None:
    """None if unknown words leave it in doubt: they are names of ids, or a row is such as `7,7`.

    Two numberings give such rows by chance, about as many as a vertex has edges. One seldom does.
    """
    source, target = stems = [set(stem_of(name)) for name in names]
    if not source or not target:
        return False
    kinds = [[bool(stem & group) for group in _KINDS] for stem in stems]
    if all(map(any, kinds)) and not any(map(min, *kinds)):
        return True
    if source & target or any(source & group and target & group for group in _ROLES):
        return False
    return None if has_loop or all(stem_of(name) != _words(name) for name in names) else False


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name)]


def stem_of(name: str) -> list[str]:
    """The words of a column's name, less those that say `id`."""
    return [_JOINED_ID.sub("", word) for word in _words(name) if word not in _ID_WORDS]
