"""The result of a search, short of the patterns themselves."""

from dataclasses import asdict, dataclass
from typing import Any

from subdue_dist.common.results.result import Result
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.model.query import Query


@dataclass(frozen=True, repr=False)
class Summary(Result):
    """What a search for frequent subtrees found, with its top list."""

    kind = "subtrees"

    forest: Forest
    query: Query
    choice: str | None
    """Why this threshold, if it was not given."""
    by_size: dict[int, int]
    """The number of patterns with each number of nodes."""
    marked: dict[str, int] | None
    """How many are closed, and how many maximal, if marks were asked for."""
    top: tuple[Pattern, ...]
    """Each adds most to those before it, by (nodes - 1) x the support in use."""
    stopped: str | None
    """Why the search ended early, if it did."""

    @property
    def count(self) -> int:
        return sum(self.by_size.values())

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def rows(self) -> list[dict[str, Any]]:
        """A row for each of the top patterns."""
        return [pattern.to_row() for pattern in self.top]

    def to_fields(self) -> dict[str, Any]:
        return {
            **self.header(),
            "options": asdict(self.query),
            "choice": self.choice,
            "trees": self.forest.n_trees,
            "subtrees": self.count,
            "by_size": {str(size): count for size, count in self.by_size.items()},
            "marked": self.marked,
            "top": list(map(_fields, self.top)),
        }

    def __repr__(self) -> str:
        return f"Summary(count={self.count}, complete={self.complete}, query={self.query})"


def _fields(pattern: Pattern) -> dict[str, Any]:
    names = "labels", "parents", "support", "root_support", "closed", "maximal"
    return (
        {name: getattr(pattern, name) for name in names}
        | ({"counts": pattern.counts} if pattern.counts else {})
        | ({"folded": list(map(_fields, pattern.folded))} if pattern.folded else {})
    )
