"""Reading a saved result in order to draw it."""

import heapq
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from subdue_dist.common.errors import InputError, MiningError
from subdue_dist.common.io.files import STANDARD_STREAM, PathName, open_binary, read_bytes
from subdue_dist.common.pictures.diagram import Panels
from subdue_dist.common.pictures.report import Card, gallery

_MOST_LINES = 200_000
_ENOUGH_TO_TELL = 1 << 16


def first_bytes(path: PathName) -> bytes:
    """Enough to tell a result from an input, and nothing where a look would use the input up."""
    if path == STANDARD_STREAM:
        # A peek at a pipe may give a single byte, so it is read, and then put back for the reader.
        data = read_bytes(path)
        sys.stdin = io.TextIOWrapper(io.BytesIO(data))
        return data[:_ENOUGH_TO_TELL]
    if not Path(path).is_file():
        return b""
    with open_binary(path) as file:
        return file.read(_ENOUGH_TO_TELL)


@contextmanager
def reading_result(path: PathName) -> Iterator[None]:
    try:
        yield
    except MiningError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"not a complete result ({error!r:.200})", path) from error


def best_of_lines(
    path: PathName, top: int, score: Callable[[bytes], int], card: Callable[[str, bytes], Card]
) -> Panels:
    """The patterns that score highest in a file of one a line, or in the start of a long one."""
    with open_binary(path) as file:
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        scored = [(score(line), -number, line) for number, line in islice(lines, _MOST_LINES)]
        is_whole = next(lines, None) is None
    best = heapq.nlargest(top, scored)
    figure = gallery([card(f"Line {-number:,}", line) for _, number, line in best], len(best))
    among = f"{len(scored):,}" if is_whole else f"the file's first {len(scored):,}"
    return figure._replace(
        note=f"Shows the best {top} of {among} patterns." * (len(best) < len(scored))
    )
