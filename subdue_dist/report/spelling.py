"""A graph pattern in a few short clauses, for a person to read.

A clause is a path, `a -x-> b -y-> c`, or the edges of one vertex, `a -x-> b, -y-> c`.
"""

from collections import Counter
from string import ascii_lowercase

from subdue_dist.common.results.wording import label_text, wrapped
from subdue_dist.model.pattern import Edge, Pattern

_MOST_LINES = 8


class Spelling:
    """Vertices that share a label are numbered. If labels say nothing, they get letters."""

    def __init__(self, pattern: Pattern, is_unlabelled: bool = False) -> None:
        self._labels, self._left = pattern.vertices, list(pattern.edges)
        self._smarts = pattern.smarts
        self._is_lettered = is_unlabelled and len(self._labels) <= len(ascii_lowercase)
        self.names: dict[int, str] = {}
        """In the order in which the clauses name them."""
        self.clauses: list[str] = []
        while self._left:
            self.clauses.append(self._clause())

    def __str__(self) -> str:
        """Part of a molecule is told by its SMARTS."""
        return self._smarts or ";  ".join(self.clauses)

    def lines(self) -> list[str]:
        """For a report. Short clauses share a line."""
        lines = wrapped(self._smarts, _MOST_LINES) if self._smarts else _filled(self.clauses)
        return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "…"]

    def _clause(self) -> str:
        # An undirected edge counts for less, so that a ring with side branches stays one path.
        weights = Counter[int]()
        for edge in self._left:
            weights.update([edge.source] * 2 if edge.directed else edge[:2])
        vertex, weight = weights.most_common(1)[0]
        if weight >= 4:
            name = self._name(vertex)
            return f"{name} {', '.join(self._follow(edge, vertex) for edge in self._from(vertex))}"
        reached = {edge.target for edge in self._left if edge.directed}
        vertex = min(weights, key=lambda each: (each in reached, weights[each] != 1))
        words = [self._name(vertex)]
        while onward := self._from(vertex):
            edge = max(onward, key=lambda edge: len(self._from(_other(edge, vertex))))
            words.append(self._follow(edge, vertex))
            vertex = _other(edge, vertex)
        return " ".join(words)

    def _from(self, vertex: int) -> list[Edge]:
        return [edge for edge in self._left if vertex in edge[: 2 - edge.directed]]

    def _follow(self, edge: Edge, vertex: int) -> str:
        self._left.remove(edge)
        return f"{arrow(edge.label, edge.directed)} {self._name(_other(edge, vertex))}"

    def _name(self, vertex: int) -> str:
        if vertex not in self.names:
            label = self._labels[vertex]
            number = sum(self._labels[other] == label for other in self.names)
            numbered = label_text(label) + f"#{number + 1}" * (self._labels.count(label) > 1)
            self.names[vertex] = ascii_lowercase[number] if self._is_lettered else numbered
        return self.names[vertex]


def arrow(label: str, directed: bool) -> str:
    return f"-{label and label_text(label)}-{'>' * directed}"


def _filled(clauses: list[str]) -> list[str]:
    """Short clauses share a line."""
    lines = clauses[:1]
    for clause in clauses[1:]:
        joined = f"{lines[-1]};  {clause}"
        lines[-1:] = [joined] if len(wrapped(joined, 2)) == 1 else [lines[-1], clause]
    return [piece for line in lines for piece in wrapped(line, _MOST_LINES)]


def _other(edge: Edge, vertex: int) -> int:
    return edge.source + edge.target - vertex
