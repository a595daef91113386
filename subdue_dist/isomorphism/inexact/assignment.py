"""The linear assignment problem, by shortest augmenting paths (the Hungarian method)."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner

_FAR = 1 << 40
_NONE = -1


class Assignment(NamedTuple):
    """A problem and its solution. No weight exceeds the prices of its row and column together."""

    weight: NDArray[np.int64]
    row_price: NDArray[np.int64]
    column_price: NDArray[np.int64]
    column_of: NDArray[np.int64]
    row_of: NDArray[np.int64]
    distance: NDArray[np.int64]
    reached_from: NDArray[np.int64]
    settled: NDArray[np.int64]

    @classmethod
    def with_room(cls, rows: int, columns: int) -> Self:
        return cls(np.empty((rows, columns), np.int64), *np.empty((7, columns), np.int64))


@inner
def assign(problem: Assignment, rows: int, columns: int) -> tuple[int, int]:
    """Give each row a column of its own, for the most weight. Returns that, and the steps taken."""
    for column in range(columns):
        problem.column_price[column], problem.row_of[column] = 0, _NONE
    steps = total = 0
    for row in range(rows):
        problem.row_price[row], problem.column_of[row] = 0, _NONE
        steps += _add_row(problem, row, columns)
    for row in range(rows):
        total += problem.weight[row, problem.column_of[row]]
    return total, steps


@inner
def _add_row(problem: Assignment, first: int, columns: int) -> int:
    weight, row_price, column_price, column_of, row_of, distance, reached_from, settled = problem
    for column in range(columns):
        distance[column], settled[column] = _FAR, False
    row, reach, nearest, steps = first, 0, 0, 0
    while row != _NONE:
        base, reach = reach + row_price[row], _FAR
        for column in range(columns):
            if settled[column]:
                continue
            through = base + column_price[column] - weight[row, column]
            if through < distance[column]:
                distance[column], reached_from[column] = through, row
            if distance[column] < reach or (distance[column] == reach and row_of[column] == _NONE):
                reach, nearest = distance[column], column
        settled[nearest], row = True, row_of[nearest]
        steps += columns
    row_price[first] -= reach
    for column in range(columns):
        if settled[column] and row_of[column] != _NONE:
            row_price[row_of[column]] -= reach - distance[column]
            column_price[column] += reach - distance[column]
    while nearest != _NONE:
        row = row_of[nearest] = reached_from[nearest]
        column_of[row], nearest = nearest, column_of[row]
    return steps
