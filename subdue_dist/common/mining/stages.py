"""A checkpoint whose state has named parts, such as the chosen threshold and the tasks."""

from collections.abc import Iterator
from typing import Any

from subdue_dist.common.mpi.checkpoint import Checkpoint


class Stages:
    """Each part is a checkpoint of its own. Saving one keeps the others."""

    def __init__(self, whole: Checkpoint) -> None:
        state = whole.load()
        # The first release saved the tasks of frequent subgraphs bare.
        self._states = {"tasks": state} if isinstance(state, list) else state or {}
        self._whole = whole

    def __getitem__(self, name: str) -> Checkpoint:
        return _Stage(self._whole, self._states, name)


class _Stage(Checkpoint):
    def __init__(self, whole: Checkpoint, states: dict[str, Any], name: str) -> None:
        super().__init__(whole.enabled)
        self._whole, self._states, self._name = whole, states, name

    def load(self) -> Any:
        return self._states.get(self._name)

    def due(self) -> bool:
        return self._whole.due()

    def save(self, state: Any) -> None:
        self._states[self._name] = state
        self._whole.save(self._states)

    def append(self, result: Any) -> None:
        self._whole.append(result)

    def replay(self) -> Iterator[Any]:
        return self._whole.replay()
