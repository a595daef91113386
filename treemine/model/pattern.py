"""A pattern with its supports, and the places where it occurs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from subdue_dist.common.errors import UsageError
from subdue_dist.common.notebook import Drawn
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


Locate = Callable[[Sequence[str], Sequence[int]], list[Occurrence]]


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
    """Both are None unless marks were asked for."""
    locate: Locate | None = field(default=None, repr=False, compare=False)
    lists_occurrences: bool = field(default=False, repr=False, compare=False)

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
        if self.locate is None:
            raise AttributeError("this pattern is apart from its forest: use treemine.find")
        return self.locate(self.labels, self.parents)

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
