"""The counts of some patterns in some examples, as a sparse matrix and as a CSV table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.csv_file import write_csv
from subdue_dist.common.io.files import PathName
from subdue_dist.common.pictures.labels import counted


class Column(NamedTuple):
    """The examples that hold one pattern, in order, and how often each does."""

    examples: NDArray[np.integer]
    counts: NDArray[np.integer]


def sparse_matrix(columns: Sequence[Column], examples: int) -> Any:
    """A SciPy CSR matrix, with a row for each example."""
    from scipy.sparse import csc_matrix

    starts = np.cumsum([0, *(len(column.examples) for column in columns)])
    rows, counts = (
        np.concatenate([np.empty(0, np.int32), *(each[at] for each in columns)], dtype=np.int32)
        for at in range(2)
    )
    return csc_matrix((counts, rows, starts), shape=(examples, len(columns))).tocsr()


def write_matrix(
    path: PathName,
    matrix: Any,
    patterns: Iterable[object],
    examples: Iterable[object],
    classes: Sequence[str] | None,
) -> str:
    """Each row begins with its example's name, and its class if any. Returns a line of report."""

    def rows() -> Iterator[list[object]]:
        for at, name in enumerate(examples):
            yield [name, *(classes or ())[at : at + 1], *matrix[at].toarray()[0].tolist()]

    write_csv(path, ["example", *["class"] * bool(classes), *map(str, patterns)], rows())
    height, width = matrix.shape
    return f"Wrote the counts of {counted(width, 'pattern')} in {counted(height, 'example')}."
