"""What every tree miner offers, and which one answers a query."""

from collections.abc import Callable
from typing import Protocol

from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.memory import memory_per_rank
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.common.mpi.tasks import Task
from treemine.model.forest import Forest
from treemine.model.query import Query
from treemine.model.records import Records


class SubtreeSearch(Protocol):
    """A miner of `subdue_dist.common.mpi.tasks` whose slices of work return records."""

    @property
    def work(self) -> int:
        """Steps taken so far, of a few nanoseconds each. They are counted, never timed."""

    def tasks(self) -> list[Task]:
        """The whole search."""

    def start(self, task: Task) -> None: ...

    def advance(self) -> Records:
        """The patterns of one slice. The next slice may reuse the buffer."""

    def busy(self) -> bool: ...

    def split(self) -> list[Task]: ...

    def remaining(self) -> list[Task]: ...


def prepared_miner(
    forest: Forest, query: Query, ranks: Ranks, go_on: Callable[[int], bool], saved: Checkpoint
) -> SubtreeSearch | None:
    """This rank's miner, or None if `go_on`, asked with the work so far, ends its preparation."""
    if query.match == "homomorphic":
        from treemine.miners.homomorphic.miner import homomorphic_miner

        return homomorphic_miner(forest, query, ranks, go_on, saved)
    from treemine.miners.injective.worker import InjectiveMiner

    return InjectiveMiner(forest, query, memory_per_rank(ranks))
