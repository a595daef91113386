"""How to read a forest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.options import Options, option
from subdue_dist.common.pictures.options import PictureOptions
from treemine.formats.catalog import FORMATS

Source: TypeAlias = Any
"""A path, a Forest, nested tuples, an XML element, a networkx tree, or a list of these."""


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    title = "reading"

    format: str | None = option(
        None,
        f"{', '.join(FORMATS)}; by default from each file's name or first lines",
        "FORMAT",
    )
    drop_leaves: bool = option(
        False, "remove the input's leaves first, such as the words of parse trees"
    )
    drop: str | Sequence[str] | None = option(
        None,
        "remove the nodes with this label, such as 'punct/*' or docstring, and all below them; "
        "may be repeated",
        "LABEL",
        repeats=True,
    )
    collapse: bool = option(False, "keep one of each run of equal siblings, such as array items")
    split_at: str | Sequence[str] | None = option(
        None,
        "make a forest of the outermost subtrees with this label; may be repeated",
        "LABEL",
        repeats=True,
    )
    label: str | None = option(
        None,
        "the columns of rows or of CoNLL-U (by default DEPREL,UPOS), or the networkx attributes, "
        "that make a label",
        "COLUMNS",
    )
    columns: str | None = option(
        None,
        "read rows, whose ids, parents and perhaps trees are in these columns",
        "ID,PARENT[,TREE]",
    )
    attributes: bool = option(False, "make nodes of XML and HTML attributes")
    text: bool = option(
        False, "make leaves of XML and HTML text, JSON values, and names and constants in code"
    )
    types: bool = option(
        False,
        "make leaves of the types of JSON values, such as <number>",
        opposite=("--no-types", "leave the types of JSON values out"),
    )
    head_position: bool = option(
        False, "in CoNLL-U, put a leaf <head> among a word's dependents, where the word stands"
    )
    inner_numbers: Literal["support", "label"] | None = option(
        None, "what numbers on Newick's inner nodes are; by default support values, left out"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.columns is not None and self.columns.count(",") not in (1, 2):
            raise UsageError(f"columns must be ID,PARENT or ID,PARENT,TREE, not {self.columns!r}")

    @property
    def dropped(self) -> list[str]:
        return as_labels(self.drop)


@dataclass(frozen=True, kw_only=True)
class TypedReadOptions(ReadOptions):
    """For a question in which a value's type is part of a record's shape."""

    types: bool = True


def as_labels(given: Any) -> list[str]:
    if given is None:
        return []
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return [str(label) for label in (given if is_several else [given])]


@dataclass(frozen=True, kw_only=True)
class ConvertOptions(ReadOptions):
    title = "output"

    to: str | None = option(
        None, f"{', '.join(FORMATS.writable)}; by default from the output's name", "FORMAT"
    )
    label_table: PathName | None = option(
        None,
        "write labels as numbers, as other miners need, and their meanings to this CSV file",
        "FILE",
    )


@dataclass(frozen=True, kw_only=True)
class DrawOptions(PictureOptions, ReadOptions):
    title = "output"

    tree: str | int | None = option(None, "draw only the tree with this id", "ID")
