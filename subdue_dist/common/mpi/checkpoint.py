"""Saving a search as it goes, so that the same command can resume it.

The folder holds `state`, replaced whole at each save, and `journal`, to which results are
appended as they are found. The state says how much of the journal it covers; whatever a killed
run wrote beyond that is cut off, and found again.
"""

import errno
import fcntl
import hashlib
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.files import PathName, output_file, writing
from subdue_dist.common.io.plain_data import DamagedRecord, encoded, read_record, write_record

_SIGNATURE = b"subdue-dist checkpoint "
_VERSION = b"1\n"  # raise it when the layout, or the meaning of any search's state, changes
_SHORTEST_INTERVAL, _LONGEST_INTERVAL = 0.2, 60.0
_WORK_PER_SAVE = 20  # saving takes at most a twentieth of the run
_LOCK_PATIENCE = 5.0  # the ranks of a killed run take a moment to die
_START_AFRESH = "It is left as it is: remove it, or name another folder"


def fingerprint(*values: Any) -> str:
    """A digest of plain data, such as the input's arrays and labels, to use in an identity."""
    digest = hashlib.sha256()
    for part in encoded(values):
        digest.update(part)
    return digest.hexdigest()


class Checkpoint:
    """Keeps nothing: what a run without `--checkpoint` gets, and every rank but the master."""

    def __init__(self, enabled: bool = False) -> None:
        self.enabled = enabled

    def load(self) -> Any:
        """The state that an earlier run saved, or None."""
        return None

    def due(self) -> bool:
        """Whether it is time to save."""
        return False

    def save(self, state: Any) -> None:
        """Replace the saved state, and commit all that was appended."""

    def append(self, result: Any) -> None:
        """Add to the journal."""

    def replay(self) -> Iterator[Any]:
        """What earlier runs appended before their last save."""
        return iter(())

    def close(self) -> None:
        pass


class FolderCheckpoint(Checkpoint):
    """The checkpoint in `folder`, provided that it was made by a run of the same `identity`."""

    def __init__(self, folder: PathName, identity: Mapping[str, Any]) -> None:
        super().__init__(enabled=True)
        self._folder = Path(folder)
        self._identity = {name: fingerprint(value) for name, value in identity.items()}
        self._started = self._next_save = time.monotonic()
        self._state: Any = None
        self._journal = self._locked_journal()
        try:
            self._inherited = self._resume() if (self._folder / "state").exists() else self._begin()
        except BaseException:
            self.close()
            raise

    def load(self) -> Any:
        return self._state

    def due(self) -> bool:
        return time.monotonic() >= self._next_save

    def save(self, state: Any) -> None:
        began = time.monotonic()
        with writing(self._folder):
            _make_durable(self._journal)
            length = self._journal.seek(0, os.SEEK_END)
            with output_file(self._folder / "state") as file:
                file.write(_SIGNATURE + _VERSION)
                write_record(file, (self._identity, length, state))
                _make_durable(file)
        now = time.monotonic()
        interval = min(max((now - self._started) / 10, _SHORTEST_INTERVAL), _LONGEST_INTERVAL)
        self._next_save = now + max(interval, _WORK_PER_SAVE * (now - began))

    def append(self, result: Any) -> None:
        with writing(self._folder):
            write_record(self._journal, result)

    def replay(self) -> Iterator[Any]:
        self._journal.seek(0)
        with self._reading():
            while self._journal.tell() < self._inherited:
                yield read_record(self._journal)

    def close(self) -> None:
        with suppress(OSError):  # only what no save has committed can be lost here
            self._journal.close()

    def _begin(self) -> int:
        if os.fstat(self._journal.fileno()).st_size:
            raise self._refusal("it holds a file named journal, but no checkpoint")
        self.save(None)
        return 0

    def _resume(self) -> int:
        with self._reading(), (self._folder / "state").open("rb") as file:
            if file.read(len(_SIGNATURE)) != _SIGNATURE:
                raise self._refusal("it holds a file named state that is not a checkpoint")
            if file.read(len(_VERSION)) != _VERSION:
                raise self._refusal("the checkpoint was made by another version of this program")
            identity, length, self._state = read_record(file)
            if length > os.fstat(self._journal.fileno()).st_size:
                raise DamagedRecord
        if differences := {name for name, _ in identity.items() ^ self._identity.items()}:
            names = ", ".join(sorted(differences))
            raise self._refusal(f"the checkpoint belongs to a run that differs in: {names}")
        self._journal.truncate(length)
        self._next_save += _SHORTEST_INTERVAL
        return length

    def _locked_journal(self) -> BinaryIO:
        try:
            with writing(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
                journal = (self._folder / "journal").open("a+b")
        except OSError as error:
            message = f"cannot keep a checkpoint in {self._folder}: {error.strerror}"
            raise UsageError(message) from None
        while _is_locked_elsewhere(journal):
            if time.monotonic() - self._started > _LOCK_PATIENCE:
                journal.close()
                raise UsageError(f"another run is using the checkpoint in {self._folder}")
            time.sleep(0.05)
        return journal

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except DamagedRecord:
            raise self._refusal("the checkpoint is damaged") from None

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{cause}. {_START_AFRESH}", self._folder)


def _is_locked_elsewhere(file: BinaryIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Any other error means a file system without locks, as Lustre is often mounted.
        return error.errno == errno.EWOULDBLOCK
    return False


def _make_durable(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
