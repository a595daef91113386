"""Reading a saved result in order to draw it."""

import csv
import heapq
import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from subdue_dist.common.errors import InputError, MiningError
from subdue_dist.common.io import csv_file
from subdue_dist.common.io.files import STANDARD_STREAM, PathName, open_binary, read_bytes
from subdue_dist.common.io.notes import excerpt
from subdue_dist.common.pictures.report import Card

_MOST_LINES = 200_000
_ENOUGH_TO_TELL = 1 << 16


class SavedPattern(NamedTuple):
    """A pattern in the file that `--out` wrote."""

    score: int
    card: Callable[[str], Card]
    """Makes its card, with this name."""


Listing = Iterator[tuple[int, SavedPattern]]
"""The patterns of a file, each with its line number."""


def first_bytes(path: PathName) -> bytes:
    """Enough to tell a result from an input. Nothing, for a named pipe, which is read only once."""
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
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, csv.Error) as error:
        raise InputError(f"not a complete result: {_damage(error)}", path) from error


def _damage(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return "its JSON is cut short or damaged"
    if isinstance(error, KeyError):
        return f"it lacks {excerpt(error.args[0])}"
    return "a field holds a value that this program does not write"


def numbered_lines(path: PathName) -> Iterator[tuple[int, bytes]]:
    with open_binary(path) as file:
        yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())


def numbered_rows(path: PathName) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of a CSV file with a header."""
    with open_binary(path) as file:
        yield from csv_file.numbered_rows(io.TextIOWrapper(file, "utf-8-sig", newline=""))


def best_listed(patterns: Listing, top: int) -> tuple[list[Card], int, bool]:
    """The cards of the best patterns in a listing, or in the start of a long one.

    Also gives how many were read, and if that was all.
    """
    best: list[tuple[int, int, SavedPattern]] = []
    count = 0
    for number, pattern in islice(patterns, _MOST_LINES):
        count += 1
        keep = heapq.heappush if len(best) < top else heapq.heappushpop
        keep(best, (pattern.score, -number, pattern))
    cards = [pattern.card(f"Line {-number:,}") for _, number, pattern in sorted(best, reverse=True)]
    return cards, count, next(patterns, None) is None
