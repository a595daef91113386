"""All that a beam search knows between two steps. It is plain data, so it can be saved."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from subdue_dist.discovery.scoring.measure import Scores
from subdue_dist.discovery.scoring.sampling import EXACT
from subdue_dist.discovery.search.extend import Keys
from subdue_dist.model.pattern import Edge, Pattern


class Candidate(NamedTuple):
    pattern: Pattern
    value: float = -np.inf
    priority: float = -np.inf
    """What the beam is ranked by."""
    upper_bound: float = np.inf
    """On the value of any extension."""
    instances: int = 0
    sample_size: int = EXACT
    """Of the sample that the figures come from."""
    error: float = 0.0
    """One standard error of the value."""

    def to_data(self) -> tuple:
        return self.pattern.vertices, self.pattern.edges, *self[1:]

    @classmethod
    def from_data(cls, data: tuple) -> Self:
        vertices, edges, *scores = data
        return cls(Pattern(tuple(vertices), tuple(Edge(*edge) for edge in edges)), *scores)


@dataclass
class State:
    parents: list[Candidate] = field(default_factory=list)
    offers: list[tuple[Keys, Scores]] = field(default_factory=list)
    """The extensions of each parent extended so far, and their estimates."""
    queue: list[Candidate] = field(default_factory=list)
    """Children yet to be matched, the next one last. Each has its parent's value."""
    children: list[Candidate] = field(default_factory=list)
    best: list[Candidate] = field(default_factory=list)
    trail: list[Candidate] = field(default_factory=list)
    """Every level's beam so far."""
    leaders: list[Candidate] = field(default_factory=list)
    """Every level's best so far."""
    seen: dict[str, None] = field(default_factory=dict)
    """The identity of every pattern that was valued."""
    primers: int = 0
    level: int = 0
    last_gain: int = 0
    extended: int = 0
    steps: int = 0
    level_began: int = 0
    best_bound: float = -np.inf
    """The highest upper bound among the last level's children, where examples are counted."""
    narrowed: bool = False
    """Whether the search follows one pattern only, to cross a plateau."""
    losses: int = 0
    """Since the last gain, the levels whose best fell behind, less the later ones that did not."""
    verified: int = 0
    """How many estimates were replaced by exact values at the end."""
    ended: str | None = None

    _CANDIDATES = ("parents", "queue", "children", "best", "trail", "leaders")

    def to_data(self) -> dict[str, Any]:
        lists = {name: [each.to_data() for each in vars(self)[name]] for name in self._CANDIDATES}
        return vars(self) | lists

    @classmethod
    def from_data(cls, data: dict[str, Any] | None) -> Self | None:
        """None if there is none, or it has another version's fields: that search begins again."""
        if not data or data.keys() != vars(cls()).keys():
            return None
        lists = {name: [*map(Candidate.from_data, data[name])] for name in cls._CANDIDATES}
        fields: dict[str, Any] = data | lists
        return cls(**fields)
