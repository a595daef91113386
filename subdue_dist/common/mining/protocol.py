"""What an engine offers to the driver of a listing."""

from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.tasks import SliceResult, Task

Numbers = NDArray[Any]

PAST_THE_END = np.iinfo(np.int32).min


class Batch(Protocol):
    """The patterns that one slice of a search found. It is valid until the next slice."""

    @property
    def edges(self) -> Numbers:
        """The number of edges of each pattern."""

    @property
    def support(self) -> Numbers:
        """The support of each pattern, of the kind that the threshold is on."""

    def record(self, index: int) -> Any:
        """A copy of one pattern, as plain data."""

    def tie_key(self, index: int) -> Numbers:
        """32-bit numbers, unique to the pattern. Of equal scores, the lesser key ranks first."""

    def tie_columns(self, indices: Numbers, places: Numbers) -> Numbers:
        """A row for each of these patterns: its key at these places, or `PAST_THE_END`."""


Found = TypeVar("Found", bound=Batch)
Found_co = TypeVar("Found_co", bound=Batch, covariant=True)
Found_contra = TypeVar("Found_contra", bound=Batch, contravariant=True)


class Miner(Protocol[Found_co]):
    """One rank's search. The methods on tasks are those of `common.mpi.tasks.TaskRunner`."""

    @property
    def work(self) -> int:
        """Steps taken so far, of a few nanoseconds each. They are counted, never timed."""

    def tasks(self) -> list[Task]:
        """The whole search."""

    def start(self, task: Task) -> None: ...

    def advance(self) -> Found_co: ...

    def busy(self) -> bool: ...

    def split(self) -> list[Task]: ...

    def remaining(self) -> list[Task]: ...


class Engine(Protocol[Found]):
    """One kind of listing on one input. Every rank has one."""

    def prepare(self) -> tuple[Miner[Found], Checkpoint] | None:
        """This rank's miner and where its tasks are saved, or None if the run stopped first.

        All ranks call it together. It is the place to choose a threshold.
        """

    def encode(self, batch: Found) -> bytes:
        """Whole lines of output. It runs on the rank that found the patterns."""

    def upgraded(self, piece: SliceResult) -> SliceResult:
        """Today's form of a journal entry whose digest is a tuple, as the first release wrote."""


class Collector(Protocol[Found_contra]):
    """Sums up a listing. The result must not depend on the order of the batches."""

    def digest(self, batch: Found_contra) -> Any:
        """All that `add` needs, as plain data. It runs on the rank that found the patterns.

        On the master that is another thread, so it must change nothing that `add` uses.
        """

    def add(self, digest: Any) -> None:
        """Take in a digest, on the master. It may come from a checkpoint."""
