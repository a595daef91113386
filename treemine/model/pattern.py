"""A pattern with its supports, and the places where it occurs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.classes import count_columns
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.collector import collector_paused
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.notebook import Drawn
from treemine.model.excerpts import source_of
from treemine.model.forest import Forest
from treemine.model.quoting import quote_label

if TYPE_CHECKING:
    import networkx as nx


class PatternTooLarge(UsageError):
    """The answer holds a pattern that no one could use."""


class Occurrence(NamedTuple):
    """One mapping of a pattern into a tree, in the input's own ids or the caller's own objects."""

    tree: str | int
    nodes: tuple[Any, ...]
    """The image of each of the pattern's nodes, in preorder."""

    @property
    def root(self) -> Any:
        return self.nodes[0]


class Occurrences(list[Occurrence]):
    """A list that can also show its occurrences as source. It is pickled as a plain list."""

    def __init__(
        self,
        forest: Forest,
        mappings: NDArray[np.int32],
        node_object: Callable[[int], Any] | None = None,
    ) -> None:
        """`node_object` may remember the forest's answers from one pattern to the next."""
        trees = map(cache(forest.tree_id), forest.tree[mappings[:, 0]].tolist())
        objects = map(node_object or forest.node_object, mappings.ravel().tolist())
        with collector_paused():
            super().__init__(
                map(Occurrence, trees, zip(*[objects] * mappings.shape[1], strict=True))
            )
        self._forest, self._mappings = forest, mappings

    def sources(self) -> Iterator[Excerpt]:
        return (source_of(self._forest, row) for row in self._mappings)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Locate(Protocol):
    def __call__(
        self, labels: Sequence[str], parents: Sequence[int], limit: int | None = None
    ) -> Occurrences: ...


@dataclass(frozen=True)
class Pattern(Drawn):
    """A rooted, labelled tree: its nodes in preorder, and the index of each one's parent."""

    labels: tuple[str, ...]
    parents: tuple[int, ...]
    support: int
    """The number of trees in which it occurs."""
    root_support: int
    """The number of nodes at which it occurs."""
    closed: bool | None = None
    maximal: bool | None = None
    """This and `closed` are None unless `mark` was given."""
    locate: Locate | None = field(default=None, repr=False, compare=False)
    lists_occurrences: bool = field(default=False, repr=False, compare=False)
    counts: dict[str, int] | None = field(default=None, compare=False)
    """For a top pattern of trees that have classes, how many of each class hold it."""
    folded: tuple["Pattern", ...] = field(default=(), repr=False, compare=False)
    """For a top pattern, those that were left out because they occur in the same places."""

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        """From a JSON result. A summary's patterns have no supports, which are then 0."""
        return cls(
            tuple(fields["labels"]),
            tuple(fields["parents"]),
            fields.get("support", 0),
            fields.get("root_support", 0),
            fields.get("closed"),
            fields.get("maximal"),
        )

    @property
    def size(self) -> int:
        return len(self.labels)

    @property
    def depths(self) -> list[int]:
        depths = [0]
        for parent in self.parents[1:]:
            depths.append(depths[parent] + 1)
        return depths

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """One mapping for each node at which the pattern occurs, found when first asked for."""
        return self._located(None)

    def sources(self, limit: int | None = 10) -> list[Excerpt]:
        """The first occurrences as sentences, code, records or elements, with the match marked."""
        return list(self._located(limit).sources())

    def rows(self) -> list[dict[str, Any]]:
        """A row for each occurrence, for `pandas.DataFrame`."""
        return [
            {"tree": tree, "root": nodes[0], "nodes": nodes} for tree, nodes in self.occurrences
        ]

    def _located(self, limit: int | None) -> Occurrences:
        if self.locate is None:
            raise AttributeError("this pattern is apart from its forest: use treemine.find")
        return self.locate(self.labels, self.parents, limit)

    def with_occurrences(self) -> "Pattern":
        """A copy that has its occurrences in its row, and keeps them when pickled."""
        pattern = replace(self, lists_occurrences=True)
        pattern.__dict__["occurrences"] = self.occurrences
        return pattern

    def to_networkx(self) -> "nx.DiGraph":
        """Nodes are indices with a `label` attribute, and edges run from parent to child."""
        import networkx as nx

        graph = nx.DiGraph(support=self.support, root_support=self.root_support)
        graph.add_nodes_from((node, {"label": label}) for node, label in enumerate(self.labels))
        graph.add_edges_from(zip(self.parents[1:], range(1, self.size), strict=True))
        return graph

    def to_row(self) -> dict[str, Any]:
        """A row for `pandas.DataFrame`."""
        row = {
            "pattern": str(self),
            "size": self.size,
            "support": self.support,
            "root_support": self.root_support,
            "labels": self.labels,
            "parents": self.parents,
        }
        if self.closed is not None:
            row |= {"closed": self.closed, "maximal": self.maximal}
        row |= count_columns(self.counts)
        if self.lists_occurrences:
            row["occurrences"] = self.occurrences
        return row

    def __str__(self) -> str:
        """CCTreeMiner's preorder string, such as `A,B,^,C,^,^`."""
        depths = self.depths
        steps = zip(self.labels, depths, [*depths[1:], 0], strict=True)
        return ",".join(quote_label(name) + ",^" * (now - then + 1) for name, now, then in steps)

    def __getstate__(self) -> dict[str, Any]:
        """A pickled pattern leaves its forest behind."""
        return self.__dict__ | {"locate": None}
