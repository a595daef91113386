"""How far a search has come, and the test that halts a visit."""

from typing import Any

import numpy as np

from subdue_dist.common.jit.compile import inlined
from subdue_dist.common.jit.record_arrays import Row, Table, row_type

Index: Any = np.uint32
"""For fields on the hottest paths: Numba tests every signed index for being negative."""

wide: Any = np.int64
"""Makes an argument 64 bits: a narrower or literal one compiles another copy of the function."""

NOWHERE = wide(-1)

PROGRESS = row_type(
    position=np.int64,  # the step at which the search stands; -1 when it is done
    written=np.int64,  # how much of the output buffer is filled
    work=np.int64,
    deadline=np.int64,  # the work at which a visit is halted
    pruning_deadline=np.int64,  # the work at which looking for a reason to prune is given up
    halted=np.bool_,  # out of room or past the deadline: the visit must be made again
)


@inlined
def can_go_on(progress: Row, pool: Table, top: int) -> bool:
    """Halt the visit if it is past its deadline or the pool is too short."""
    if top >= len(pool) or progress.work > progress.deadline:
        progress.halted = True
    return not progress.halted
