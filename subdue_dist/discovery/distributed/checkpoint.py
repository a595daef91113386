"""The checkpoint of a command that runs one search or many.

It holds the finalists of each search that has ended, and every rank's state in the current one.
All else is deterministic, so a resumed command runs again from the top and skips those searches.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.search.state import State
from subdue_dist.model.pattern import Pattern


class Outcome(NamedTuple):
    finalists: list[Pattern]
    ended: str

    def joined(self, other: "Outcome") -> "Outcome":
        """With the finalists that only the `other` has, after its own."""
        return self._replace(finalists=list(dict.fromkeys([*self.finalists, *other.finalists])))

    def to_data(self) -> tuple:
        return [each.to_fields() for each in self.finalists], self.ended


class SearchCheckpoint:
    """Every method but `due` is collective."""

    def __init__(self, job: Job, options: dict[str, Any], digest: Callable[[], str | None]) -> None:
        """A checkpoint belongs to these options, and to the master's `digest` of the input."""
        self._ranks = job.ranks
        source = digest() if job.execution.checkpoint else None
        self._checkpoint = job.checkpoint(options | {"input": source, "ranks": job.ranks.size})
        self.enabled = self._checkpoint.enabled
        saved = self._checkpoint.load() or {}
        self._outcomes: list[tuple] = job.ranks.broadcast(saved.get("outcomes", []))
        self._states: list[dict[str, Any] | None] = saved.get("states") or [None] * job.ranks.size
        self._searches = 0
        self.fixed_searches: int = saved.get("fixed_searches", len(self._outcomes))
        """The first searches, which a run without sweeps saved: no sweep may follow them."""

    def next_outcome(self) -> Outcome | None:
        """Begin the next search. Returns how it ended, if it did in an earlier run."""
        self._searches += 1
        if self._searches > len(self._outcomes):
            return None
        patterns, ended = self._outcomes[self._searches - 1]
        return Outcome([*map(Pattern.from_fields, patterns)], ended)

    def resumed_state(self) -> State | None:
        data = self._ranks.scatter(self._states)
        self._states = [None] * self._ranks.size
        return State.from_data(data)

    def due(self) -> bool:
        return self._checkpoint.due()

    def save(self, state: State) -> None:
        if self.enabled:
            states = self._ranks.gather(state.to_data())
            self._save(states=states)

    def record(self, outcome: Outcome) -> None:
        self._outcomes.append(outcome.to_data())
        self._save()

    def _save(self, **more: Any) -> None:
        ended = {"outcomes": self._outcomes, "fixed_searches": self.fixed_searches}
        self._checkpoint.save(ended | more)

    def narrow(self, outcome: Outcome) -> None:
        """Keep only the finalists that won, so that a resumed run need not try the others."""
        self._outcomes[self._searches - 1] = outcome.to_data()
