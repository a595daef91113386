"""The lazy result of a listing."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, Generic, Self, TypeVar

from subdue_dist.common.errors import UsageError

Pattern = TypeVar("Pattern")
Summary = TypeVar("Summary")


class Mining(Iterator[Pattern], Generic[Pattern, Summary]):
    """The patterns of one search, each given once. Closing it, or `with`, ends the search."""

    def __init__(
        self,
        items: Generator[Any, None, None],
        decode: Callable[[bytes], Iterable[Pattern]],
        summarize: Callable[[Any], Summary],
    ) -> None:
        """`items` are chunks of encoded patterns and then, on the first rank, the outcome."""
        self._summaries: list[Summary] = []
        # The generator must not refer to this object, so that dropping it ends the search at once.
        self._patterns = _decoded(items, decode, summarize, self._summaries)

    def __next__(self) -> Pattern:
        return next(self._patterns)

    @property
    def summary(self) -> Summary:
        """The thresholds, counts and top patterns, and whether the search was complete.

        Asking for it finishes the search, and passes over any patterns not yet taken.
        """
        for _ in self._patterns:
            pass
        if not self._summaries:
            raise UsageError("no summary: the search was closed, or this is not its first rank")
        return self._summaries[0]

    def rows(self) -> list[dict[str, Any]]:
        """A row for each pattern not yet taken, for `pandas.DataFrame`."""
        patterns: Iterator[Any] = self
        return [pattern.to_row() for pattern in patterns]

    def close(self) -> None:
        self._patterns.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _decoded(
    items: Generator[Any, None, None],
    decode: Callable[[bytes], Iterable[Pattern]],
    summarize: Callable[[Any], Summary],
    summaries: list[Summary],
) -> Generator[Pattern, None, None]:
    with closing(items):
        for item in items:
            if isinstance(item, bytes):
                yield from decode(item)
            else:
                summaries.append(summarize(item))
