"""What to mine, with every choice made and every threshold a count."""

from dataclasses import dataclass
from typing import Literal

from subdue_dist.common.mining.options import Keep

Match = Literal["induced", "embedded", "homomorphic"]

NO_SIZE_LIMIT = 2**31 - 1


@dataclass(frozen=True)
class Query:
    """A threshold that is not in use is 0, and at least one is in use."""

    match: Match = "induced"
    ordered: bool = True
    keep: Keep = "closed"
    min_support: int = 0
    min_root_support: int = 0
    min_size: int = 1
    max_size: int = NO_SIZE_LIMIT
    """The sizes filter the answer: what is closed or maximal is judged without them."""
    mark: bool = False
    """Whether each pattern must say if it is closed and if it is maximal."""
