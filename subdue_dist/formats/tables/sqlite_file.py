"""Opens an SQLite database without changing it, and without leaving a file beside it."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from subdue_dist.formats.source import Source

_VERSIONS = slice(18, 20)  # of the file format, in the header: 2 if there is a write-ahead log


@contextmanager
def open_database(source: Source) -> Iterator[sqlite3.Connection]:
    with _on_disk(source) if _is_plain_file(source) else _in_memory(source) as database:
        database.execute("BEGIN")  # one snapshot, should another program be writing
        yield database


def _is_plain_file(source: Source) -> bool:
    """Whether it is neither piped nor gzipped."""
    if source.path == "-" or not Path(source.path).is_file():
        return False
    with Path(source.path).open("rb") as file:
        return file.read(len(source.head)) == source.head


@contextmanager
def _on_disk(source: Source) -> Iterator[sqlite3.Connection]:
    """Even a reader creates the log and its index if they are missing, so it is not let to."""
    path = Path(source.path).resolve()
    log, index = Path(f"{path}-wal"), Path(f"{path}-shm")
    if source.head[_VERSIONS] != b"\2\2" or (log.exists() and index.exists()):
        with _connect(path, "mode=ro") as database:
            yield database
    elif log.exists():
        with TemporaryDirectory() as folder:
            copy = Path(shutil.copyfile(path, Path(folder, "copy")))
            shutil.copyfile(log, f"{copy}-wal")
            with _connect(copy, "mode=ro") as database:
                yield database
    else:
        modified = path.stat().st_mtime_ns
        with _connect(path, "immutable=1") as database:  # which takes no lock
            yield database
        if path.stat().st_mtime_ns != modified:
            raise source.error("another program changed the database while it was read; run again")


def _connect(path: Path, parameter: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.as_uri()}?{parameter}", uri=True))


def _in_memory(source: Source) -> closing[sqlite3.Connection]:
    data = bytearray(source.whole())
    data[_VERSIONS] = b"\1\1"  # SQLite cannot deserialize a database that is marked as having a log
    database = sqlite3.connect(":memory:")
    database.deserialize(data)
    return closing(database)
