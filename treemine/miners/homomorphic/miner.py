"""Preparing a homomorphic miner: the ranks collect the sets of roots together."""

from collections.abc import Callable

from subdue_dist.common.errors import MiningError
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.memory import memory_per_rank
from subdue_dist.common.mpi.ranks import Ranks
from treemine.miners.homomorphic.closed import ClosedMiner
from treemine.miners.homomorphic.closure import Closure
from treemine.miners.homomorphic.frequent import FrequentMiner
from treemine.miners.homomorphic.layout import laid_out
from treemine.model.forest import Forest
from treemine.model.query import Query


def homomorphic_miner(
    forest: Forest, query: Query, ranks: Ranks, go_on: Callable[[int], bool], saved: Checkpoint
) -> ClosedMiner | FrequentMiner | None:
    """Closedness is decided by patterns at most a level taller, so `max_size` caps the height."""
    needs_marks = query.keep != "frequent" or query.mark
    closure = Closure(*laid_out(forest, query), height=query.max_size if needs_marks else 1)
    if (state := ranks.broadcast(saved.load())) is not None:
        closure.restore(state)
    # Each rank has the whole table, and holds it twice while it grows.
    room = memory_per_rank(ranks) / 3
    while not closure.is_done and go_on(closure.work):
        if closure.n_bytes > room:
            raise MiningError(
                f"the {len(closure.rows):,} sets of roots found so far fill this run's memory. "
                "Raise the threshold, or limit the search with --max-size"
            )
        closure.advance(ranks)
        if saved.due():
            saved.save(closure.state())
    if saved.enabled and ranks.is_master:
        saved.save(closure.state())
    if not closure.is_done:
        return None
    return (FrequentMiner if query.keep == "frequent" else ClosedMiner)(closure, query)
