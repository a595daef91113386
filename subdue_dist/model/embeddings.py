"""Instances with their details: shared vertices, edits, chains and the values of variables.

An *embedding* is one occurrence of a pattern. An instance is one embedding, or a chain of them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from subdue_dist.model.pattern import Edge, Pattern

ABSENT = -1
Edit = dict[str, Any]


class Variant(NamedTuple):
    """What an embedding really is. Entry i is what became of the pattern's vertex or edge i.

    None marks one that was removed, and those that were added follow the pattern's own.
    """

    vertices: tuple[str | None, ...]
    edges: tuple[Edge | None, ...]

    def edits(self, pattern: Pattern) -> list[Edit]:
        """What turns the pattern into this. Each costs 1."""
        return [*self._vertex_edits(pattern), *self._edge_edits(pattern)]

    def _vertex_edits(self, pattern: Pattern) -> Iterator[Edit]:
        for vertex, (was, label) in enumerate(zip_longest(pattern.vertices, self.vertices)):
            if label is None and was is not None:
                yield {"edit": "remove vertex", "vertex": vertex}
            elif label != was:
                action = "add vertex" if was is None else "relabel vertex"
                yield {"edit": action, "vertex": vertex, "label": label}

    def _edge_edits(self, pattern: Pattern) -> Iterator[Edit]:
        for index, (was, edge) in enumerate(zip_longest(pattern.edges, self.edges)):
            if was and edge:
                if edge.label != was.label:
                    yield {"edit": "relabel edge", "edge": index, "label": edge.label}
                if upright(edge._replace(label=was.label)) != upright(was):
                    ends = {"source": edge.source, "target": edge.target}
                    yield {
                        "edit": "redirect edge",
                        "edge": index,
                        **ends,
                        "directed": edge.directed,
                    }
            elif was:
                yield {"edit": "remove edge", "edge": index}
            elif edge:
                yield {"edit": "add edge", "edge": index, **edge._asdict()}

    @classmethod
    def of_embedding(
        cls, pattern: Pattern, variables: Iterable["Variable"], embedding: dict[str, Any]
    ) -> Self:
        """From an embedding as the JSON result gives it."""
        values = zip(variables, embedding.get("values", ()), strict=True)
        choices = [
            {"edit": "relabel vertex", "vertex": variable.vertex, "label": label}
            for variable, label in values
        ]
        return cls.edited(pattern, [*choices, *embedding.get("edits", ())])

    @classmethod
    def edited(cls, pattern: Pattern, edits: Sequence[Edit]) -> Self:
        if not edits:
            return cls(pattern.vertices, pattern.edges)
        vertices: dict[int, str] = dict(enumerate(pattern.vertices))
        edges = {index: edge._asdict() for index, edge in enumerate(pattern.edges)}
        for edit in edits:
            if edit["edit"] == "remove vertex":
                del vertices[edit["vertex"]]
            elif edit["edit"] == "remove edge":
                del edges[edit["edge"]]
            elif "vertex" in edit:
                vertices[edit["vertex"]] = edit["label"]
            else:
                changed = {name: edit[name] for name in Edge._fields if name in edit}
                edges.setdefault(edit["edge"], {}).update(changed)
        return cls(
            _spread(vertices, len(pattern.vertices)),
            _spread({index: Edge(**edge) for index, edge in edges.items()}, len(pattern.edges)),
        )


def _spread(items: dict[int, Any], least: int) -> tuple:
    return tuple(map(items.get, range(max(least, max(items, default=-1) + 1))))


def upright(edge: Edge) -> Edge:
    """An undirected edge from its lower end, so that equal edges compare equal."""
    source, target, label, directed = edge
    return edge if directed or source <= target else Edge(target, source, label, False)


class Variable(NamedTuple):
    """A vertex of a pattern whose label is one of several."""

    vertex: int
    labels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Embeddings:
    """One row of each array an embedding, in the order in which they are reported."""

    pattern: Pattern
    members: NDArray[np.int32]
    """A column for each vertex of the pattern, then any that edits add. Some may be ABSENT."""
    variants: tuple[Variant, ...] = ()
    variant: NDArray[np.int32] | None = None
    """None unless the match was inexact."""
    link: str | None = None
    """The label of the edges that chain embeddings together."""
    continues: NDArray[np.bool_] | None = None
    """Whether an embedding is in the same chain as the one before it."""
    variables: tuple[Variable, ...] = ()
    values: NDArray[np.int32] | None = None
    """For each variable, an index into its labels."""
    maximal: bool = True
    """False if the search reached a limit, so that there may be more embeddings."""

    _COLUMNS = ("members", "variant", "continues", "values")

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def instance(self) -> NDArray[np.intp]:
        """The number of the instance that each embedding is in."""
        return np.arange(len(self)) if self.continues is None else np.cumsum(~self.continues) - 1

    @property
    def instance_count(self) -> int:
        return int(self.instance[-1]) + 1 if len(self) else 0

    @property
    def priced_pattern(self) -> Pattern:
        """The pattern whose length is paid for. A chain's link costs as much as a loop."""
        if self.link is None:
            return self.pattern
        return Pattern(self.pattern.vertices, (*self.pattern.edges, Edge(0, 0, self.link, True)))

    @property
    def anchors(self) -> NDArray[np.int32]:
        """One vertex of each embedding."""
        return self.members[:, 0] if self.variant is None else self.members.max(axis=1)

    @cached_property
    def edits(self) -> list[list[Edit]]:
        """Those of each variant."""
        return [variant.edits(self.pattern) for variant in self.variants]

    @property
    def costs(self) -> NDArray[np.intp]:
        if self.variant is None:
            return np.zeros(len(self), np.intp)
        return np.array([*map(len, self.edits)], np.intp)[self.variant]

    def described(self, rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Given each embedding's `example` and `vertices`, each instance with its details."""
        embeddings = map(self._with_details, range(len(self)), rows)
        if self.continues is None:
            return embeddings
        return (
            _chain(list(islice(embeddings, size))) for size in np.bincount(self.instance).tolist()
        )

    def _with_details(self, row: int, embedding: dict[str, Any]) -> dict[str, Any]:
        if self.variant is not None:
            size = len(self.variants[self.variant[row]].vertices)
            edits = self.edits[self.variant[row]]
            embedding |= {
                "vertices": embedding["vertices"][:size],
                "cost": len(edits),
                "edits": edits,
            }
        if self.values is not None:
            values = zip(self.variables, self.values[row].tolist(), strict=True)
            embedding["values"] = [variable.labels[value] for variable, value in values]
        return embedding

    def take(self, rows: NDArray[Any]) -> Self:
        """These rows. A chain must be taken whole."""
        columns: dict[str, Any] = {name: getattr(self, name) for name in self._COLUMNS}
        taken = {name: column[rows] for name, column in columns.items() if column is not None}
        return replace(self, **taken)

    def renumbered(self, number: NDArray[np.int32]) -> Self:
        members = number[self.members]
        members[self.members == ABSENT] = ABSENT
        return replace(self, members=members)

    @staticmethod
    def joined(shares: Sequence["Embeddings"]) -> "Embeddings":
        """The rows of several sets of embeddings of one pattern."""
        first, width = shares[0], max(share.members.shape[1] for share in shares)
        variants: list[Variant] = []
        aligned = []
        for share in shares:
            padding = (0, 0), (0, width - share.members.shape[1])
            members = np.pad(share.members, padding, constant_values=ABSENT)
            variant = None if share.variant is None else share.variant + len(variants)
            aligned.append(replace(share, members=members, variant=variant))
            variants += share.variants
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(share, name) for share in aligned])
            for name in Embeddings._COLUMNS
            if getattr(first, name) is not None
        }
        maximal = all(share.maximal for share in shares)
        return replace(first, variants=tuple(variants), maximal=maximal, **columns)


def _chain(embeddings: list[dict[str, Any]]) -> dict[str, Any]:
    examples = [embedding.pop("example") for embedding in embeddings]
    chain = {
        "example": examples[0],
        "vertices": [v for embedding in embeddings for v in embedding["vertices"]],
    }
    if "cost" in embeddings[0]:
        chain["cost"] = sum(embedding["cost"] for embedding in embeddings)
    return chain | {"copies": embeddings}
