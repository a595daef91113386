"""Opening input, and writing output that is either whole or absent."""

import errno
import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeGuard, cast

from subdue_dist.common.errors import InputError, MiningError, SetupError, UsageError

PathName = str | os.PathLike[str]

STANDARD_STREAM = "-"
GZIP_LEVEL = 1
_GZIP_MAGIC = b"\x1f\x8b"
_ALWAYS_UNPACKED, _MOST_SWELLING = 64 << 20, 300
_CHUNK_BYTES = 1 << 20


def is_path(source: object) -> TypeGuard[PathName]:
    return isinstance(source, str | os.PathLike)


def path_text(path: PathName) -> str:
    """With any bytes that are not UTF-8 spelled out, so that every output can hold it."""
    return os.fsencode(path).decode(errors="backslashreplace")


def folder_entries(folder: PathName) -> list[Path]:
    """In order of name."""
    try:
        return sorted(Path(folder).iterdir())
    except OSError as error:
        raise InputError(f"cannot list the folder: {error.strerror}", folder) from None


def read_bytes(path: PathName) -> bytes:
    """The contents of a file or of standard input, decompressed if gzipped."""
    with open_binary(path) as file:
        return file.read()


def read_at_most(file: BinaryIO, limit: int, path: PathName, remedy: str) -> bytes:
    """The rest of an open file, which is refused as soon as it passes `limit` bytes."""
    contents = io.BytesIO()
    while contents.write(file.read(_CHUNK_BYTES)):
        if contents.tell() > limit:
            cause = f"a file of this format may hold {limit:,} bytes at most; {remedy}"
            raise InputError(cause, path)
    return contents.getvalue()


@contextmanager
def open_binary(path: PathName) -> Iterator[BinaryIO]:
    """Open a file or standard input, gzipped or not. A failure to read it is an `InputError`."""
    try:
        with ExitStack() as stack:
            file: io.BufferedReader[Any]
            if os.fspath(path) == STANDARD_STREAM:
                file = io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer))
                stack.callback(file.detach)
            else:
                file = stack.enter_context(Path(path).open("rb"))
            if file.peek(2).startswith(_GZIP_MAGIC):
                yield io.BufferedReader(_Unpacked(file, path))
            else:
                yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged or cut short ({error})", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None


class _Counted:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self.size = file, 0

    def read(self, size: int) -> bytes:
        data = self._file.read(size)
        self.size += len(data)
        return data


class _Unpacked(io.RawIOBase):
    """Decompresses gzip data, unless it swells as no real input does."""

    def __init__(self, file: BinaryIO, path: PathName) -> None:
        self._packed, self._path = _Counted(file), path
        self._gzip = gzip.GzipFile(mode="rb", fileobj=cast(BinaryIO, self._packed))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._gzip.readinto(buffer)
        if self._gzip.tell() > max(_ALWAYS_UNPACKED, _MOST_SWELLING * self._packed.size):
            raise InputError(
                f"the gzip data swells more than {_MOST_SWELLING} times, past "
                f"{_ALWAYS_UNPACKED >> 20} MiB. If that is right, unpack the file first",
                self._path,
            )
        return count

    def readall(self) -> bytes:
        contents = io.BytesIO()
        shutil.copyfileobj(self, contents)
        return contents.getvalue()


def check_writable(path: PathName | None) -> None:
    """Refuse an output path now, rather than after the search."""
    if path is None or is_stream(path):
        return
    partial = _partial(_destination(path))
    _create(partial, path).close()
    partial.unlink()


def check_apart(path: PathName | None, others: Iterable[object], folders: bool = False) -> None:
    """Refuse an output that would replace another of the run's files.

    Those of `others` that are no paths do not count. With `folders`, the files inside them do.
    """
    if path is None or is_stream(path):
        return
    real = Path(os.path.realpath(path))
    taken = {real, *real.parents} if folders and os.access(real, os.F_OK) else {real}
    files = filter(is_path, others)
    if any(Path(os.path.realpath(file)) in taken for file in files if file != STANDARD_STREAM):
        raise UsageError(f"cannot write {path}: it would overwrite another file of this run")


@contextmanager
def output_file(path: PathName) -> Iterator[BinaryIO]:
    """Write to `FILE.partial`, which becomes `FILE` on success. A name in `.gz` is compressed."""
    with writing(path), _stream(path) if is_stream(path) else replacement(path) as file:
        if is_gzip_name(path):
            with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as compressed:
                yield cast(BinaryIO, compressed)
        else:
            yield file


def is_gzip_name(path: PathName) -> bool:
    return Path(path).suffix == ".gz"


@contextmanager
def writing(path: PathName) -> Iterator[None]:
    """Turn a lack of space while writing `path` into a message with the remedy."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise SetupError(
            f"cannot write {path}: {error.strerror}. Free some space, or write to another disk"
        ) from None


def is_stream(path: PathName) -> bool:
    """Devices, pipes and open descriptors must be written in place, not replaced."""
    name = os.fspath(path)
    if name in (STANDARD_STREAM, "/dev/stdout", "/dev/stderr") or name.startswith("/dev/fd/"):
        return True
    return os.path.exists(name) and not (Path(name).is_file() or Path(name).is_dir())  # noqa: PTH110


@contextmanager
def _stream(path: PathName) -> Iterator[BinaryIO]:
    if os.fspath(path) == STANDARD_STREAM:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with Path(path).open("ab") as file:
            yield file


@contextmanager
def replacement(path: PathName) -> Iterator[BinaryIO]:
    """The new and empty `FILE.partial`, which becomes `FILE` on success."""
    destination = _destination(path)
    partial = _partial(destination)
    with _create(partial, path) as file:
        try:
            if destination.exists():
                shutil.copymode(destination, partial)
            yield file
            file.flush()
            os.close(os.dup(file.fileno()))  # NFS reports a full disk only on a close
            if not _is_named(file, partial):
                raise MiningError(f"cannot write {path}: another run took over {partial.name}")
            partial.replace(destination)
        except BaseException:
            if _is_named(file, partial):
                partial.unlink()
            raise


def _is_named(file: BinaryIO, path: Path) -> bool:
    return path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat())


def _destination(path: PathName) -> Path:
    destination = Path(os.path.realpath(path))
    if os.path.isdir(destination):  # noqa: PTH112
        raise _unwritable(path, "it is a folder")
    if os.access(destination, os.F_OK) and not os.access(destination, os.W_OK):
        raise _unwritable(path, "it is read-only")
    return destination


def _partial(destination: Path) -> Path:
    return destination.with_name(f"{destination.name}.partial")


def _create(partial: Path, path: PathName) -> BinaryIO:
    try:
        with writing(path):
            partial.unlink(missing_ok=True)
            return partial.open("xb")
    except FileNotFoundError:
        raise _unwritable(path, "its folder does not exist") from None
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


def _unwritable(path: PathName, cause: str | None) -> MiningError:
    return UsageError(f"cannot write {path}: {cause}")
