"""The classes of examples or trees, and how many of each hold a pattern."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.results.wording import listed

SIGNS = ("positive", "negative")
MOST_CLASSES = 200
"""More than these are names or measurements."""


class Classes(NamedTuple):
    names: tuple[str, ...]
    """Sorted."""
    codes: NDArray[np.int32]
    """Each example's index into `names`, or -1 if it has no class."""

    @staticmethod
    def of(classes: Sequence[str | None]) -> "Classes":
        names = tuple(sorted({name for name in classes if name is not None}))
        code = {name: place for place, name in enumerate(names)} | {None: -1}
        return Classes(names, np.fromiter(map(code.__getitem__, classes), np.int32, len(classes)))

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]

    def counts(self, examples: Iterable[int]) -> dict[str, int]:
        """How many of these examples each class has. One that is repeated counts once."""
        numbers = examples if isinstance(examples, np.ndarray) else np.fromiter(examples, np.int64)
        held = Classes(self.names, self.codes[distinct(numbers)])
        return dict(zip(self.names, held.sizes.tolist(), strict=True))

    def count_table(self, examples: NDArray[Any], support: NDArray[Any]) -> NDArray[np.int64]:
        """A row for each pattern, whose examples lie end to end, and a column for each class."""
        width = len(self.names)
        cells = np.repeat(np.arange(len(support)) * width, support) + self.codes[examples]
        return np.bincount(cells, minlength=len(support) * width).reshape(-1, width)


def listed_classes(classes: Sequence[str] | None) -> Classes | None:
    """The input's classes, if it has such that patterns should be listed with their counts."""
    return Classes.of(classes) if classes and 2 <= len(set(classes)) <= MOST_CLASSES else None


def count_columns(counts: Mapping[str, int] | None) -> dict[str, int]:
    """For a row of a table."""
    return {f"count_{name}": count for name, count in (counts or {}).items()}


def counts_lines(counts: Mapping[str, int] | None) -> list[str]:
    """For a report or a card: a sentence, or none if the input has no classes."""
    return [f"In {counts_text(counts)}."] if counts else []


def counts_text(counts: Mapping[str, int]) -> str:
    return listed([f"{count:,} of class {name}" for name, count in counts.items()], len(counts))


@dataclass(frozen=True)
class Group:
    """A source whose examples all get one class. With no name they keep their own."""

    name: str | None
    source: Any
