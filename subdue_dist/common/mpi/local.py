"""Starting local ranks through the MPI launcher, for `--ranks N` and `ranks=N`.

The caller talks to the master over a socket in a private folder, and hands it its own standard
streams. So input, output and the progress bar bypass the launcher's forwarding, which is slow and
hides the terminal. `local_rank` is the other end.
"""

import fcntl
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from subdue_dist.common.errors import MiningError, SetupError
from subdue_dist.common.mpi import signals
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.memory import SLURM_VARIABLES
from subdue_dist.common.mpi.world import INSTALL_MPI

_Launcher = subprocess.Popen[bytes]

SOCKET, FAILURE, CALLER_LOCK, _LOG = "socket", "failure", "lock", "log"
STANDARD_STREAMS = (0, 1, 2)
_STOPPING_SECONDS = 2
_LONGEST_SOCKET_FOLDER = 80  # a socket's whole path must fit in about 100 bytes

# With these set, a launcher would spread the ranks over the allocation, or join an outer job.
_OUTER_JOB_PREFIXES = ("SLURM_", "PBS_", "LSB_", "PE_HOSTFILE", "PMI_", "PMIX_", "OMPI_COMM_")
_OPEN_MPI_SETTINGS = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


def stream_from_local_ranks(
    function: Callable[..., Iterable[Any]], arguments: Sequence[Any], execution: Execution
) -> Iterator[Any]:
    """Yield what `function(job, *arguments)` yields on the master of new ranks."""
    call = (function, arguments, execution)
    parent = None if len(os.fsencode(tempfile.gettempdir())) < _LONGEST_SOCKET_FOLDER else "/tmp"
    with tempfile.TemporaryDirectory(prefix="subdue-", dir=parent) as name:
        folder = Path(name)
        with _launched(folder, execution.ranks) as (launcher, listener):
            is_complete = False
            if connection := _accepted(listener, launcher):
                with connection:
                    is_complete = yield from _converse(connection, launcher, call)
                    launcher.wait()
        if not is_complete:
            raise _failure(folder)


@contextmanager
def _launched(folder: Path, size: int) -> Iterator[tuple[_Launcher, socket.socket]]:
    program = [sys.executable, "-P", "-m", "subdue_dist.common.mpi.local_rank", str(folder)]
    with (
        socket.socket(socket.AF_UNIX) as listener,
        (folder / _LOG).open("wb") as log,
        (folder / CALLER_LOCK).open("wb") as lock,
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        listener.bind(str(folder / SOCKET))
        listener.listen()
        # In a session of its own, Ctrl-C reaches us and not the launcher, which would kill the
        # ranks. Descriptors stay open for paths such as the shell's <(zcat file).
        launcher = subprocess.Popen(
            [_launcher(), "-n", str(size), *program],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=_environment(),
            start_new_session=True,
            close_fds=False,
        )
        try:
            yield launcher, listener
        finally:
            listener.close()
            launcher.wait()


def _launcher() -> str:
    """The environment's own launcher comes first, as its MPI library does."""
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    if "MPI4PY_LIBMPI" in os.environ:
        folders = [folder for folder in folders if folder != folders[0]]
    if launcher := shutil.which("mpiexec", path=os.pathsep.join(folders)):
        return launcher
    raise SetupError(f"several ranks need MPI, and there is no mpiexec. {INSTALL_MPI}")


def _environment() -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name in SLURM_VARIABLES or not name.startswith(_OUTER_JOB_PREFIXES)
    }
    search_path = os.pathsep.join(folder or os.curdir for folder in sys.path)
    return _OPEN_MPI_SETTINGS | inherited | {"PYTHONPATH": search_path}


def _accepted(listener: socket.socket, launcher: _Launcher) -> socket.socket | None:
    listener.settimeout(0.05)
    while launcher.poll() is None:
        with suppress(TimeoutError):
            connection = listener.accept()[0]
            connection.settimeout(None)
            return connection
    return None


def _converse(
    connection: socket.socket, launcher: _Launcher, call: tuple[Any, ...]
) -> Generator[Any, None, bool]:
    """Send the call and yield the items that come back. Returns whether they all came."""
    sys.stdout.flush()
    with (
        suppress(EOFError, ConnectionError, pickle.UnpicklingError),
        connection.makefile("rwb") as pipe,
    ):
        master = pickle.load(pipe)
        with signals.forwarded(master), _ended_if_abandoned(master, connection, launcher):
            socket.send_fds(connection, [b"\0"], STANDARD_STREAMS)
            pickle.dump(call, pipe, protocol=5)
            pipe.flush()
            while items := pickle.load(pipe):
                yield from items
        return True
    return False


@contextmanager
def _ended_if_abandoned(
    master: int, connection: socket.socket, launcher: _Launcher
) -> Iterator[None]:
    """Have the ranks stop and clean up. Or else kill the master."""
    try:
        yield
    except (GeneratorExit, KeyboardInterrupt):
        with suppress(OSError):  # it may have ended already
            os.kill(master, signal.SIGTERM)
            connection.shutdown(socket.SHUT_RD)
            try:
                launcher.wait(_STOPPING_SECONDS)
            except subprocess.TimeoutExpired:
                os.kill(master, signal.SIGKILL)
        raise


def _failure(folder: Path) -> BaseException:
    if (folder / FAILURE).exists():
        return pickle.loads((folder / FAILURE).read_bytes())
    log = (folder / _LOG).read_text(errors="replace")
    if "signal 9" in log and "Abort" not in log:  # an abort also has the ranks killed
        return MiningError("a rank was killed by SIGKILL, as happens when memory runs out")
    return MiningError(f"a rank died without a message. The launcher said:\n{log.strip()[-2000:]}")
