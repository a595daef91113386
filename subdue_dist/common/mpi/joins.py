"""Tasks that wait for each other, so that several ranks can share one step of a search."""

from collections.abc import Iterable
from typing import Any


def partial_result(key: str, count: int, value: Any) -> dict[str, Any]:
    """One of the `count` values of a join. The `key` names the join among all that are open."""
    return {"join": key, "count": count, "value": value}


class Joins:
    """Holds partial results until their join is whole. That is the task `{"joined": values}`."""

    def __init__(self) -> None:
        self._open: dict[str, list[dict[str, Any]]] = {}

    def ready(self, tasks: Iterable[Any]) -> list[Any]:
        """The ordinary ones among these tasks, and the joins that the others complete."""
        ready = []
        for task in tasks:
            if not (isinstance(task, dict) and "join" in task):
                ready.append(task)
                continue
            self._open.setdefault(task["join"], []).append(task)
            if len(self._open[task["join"]]) == task["count"]:
                ready.append({"joined": [each["value"] for each in self._open.pop(task["join"])]})
        return ready

    def waiting(self) -> list[dict[str, Any]]:
        return [result for results in self._open.values() for result in results]
