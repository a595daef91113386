"""How to read a forest."""

from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict

Source: TypeAlias = Any
"""A path, a Forest, nested tuples, an XML element, a networkx tree, or a list of these."""


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    """By default it follows from each file's name or first lines."""
    drop_leaves: bool = False
    """Remove the input's leaves: the words of a parse tree."""
    split_at: str | None = None
    """Make a forest of the outermost subtrees with this label."""
    label: str | None = None
    """The CoNLL-U columns, or the networkx node attributes, that make a label, with commas."""
    attributes: bool = False
    """Make nodes of XML and HTML attributes."""
    text: bool = False
    """Make leaves of XML and HTML text, JSON values, and Python names and constants."""


class ReadKeywords(TypedDict, total=False):
    """The fields of `ReadOptions`, as keyword arguments."""

    format: str | None
    drop_leaves: bool
    split_at: str | None
    label: str | None
    attributes: bool
    text: bool
