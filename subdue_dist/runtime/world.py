"""Joining the ranks that a launcher started, and the set-up mistakes that prevent it."""

import os
import sys
import time
import warnings
from typing import Any, NoReturn

from subdue_dist.runtime.errors import SetupError

# MPI's own launchers come first: inside an allocation they start their helpers through srun.
_SIZE_VARIABLES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")
_RANK_VARIABLES = ("PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "SLURM_PROCID")

INSTALL_MPI = (
    "On a cluster, load the site's MPI module. Elsewhere, `pip install mpich` in this environment"
)
_MATCH_LAUNCHER = (
    "Use the library's own mpiexec, or `srun --mpi=pmi2` for MPICH and `srun --mpi=pmix` for "
    "Open MPI. If the mpich wheel hides the library that you want, `pip uninstall mpich`"
)


def is_launched() -> bool:
    """Whether a launcher may have started this process as one of several."""
    size = _first_set(_SIZE_VARIABLES)
    return "PMIX_RANK" in os.environ if size is None else size > 1


def is_first_process() -> bool:
    """Whether this process speaks for the job, while MPI cannot yet say so."""
    return not (is_launched() and _first_set(_RANK_VARIABLES))


def join() -> Any:
    """Start MPI, and return the communicator of all the launched ranks."""
    mpi = _library()
    if _lacks_pmix(mpi):
        raise SetupError(f"this launcher speaks PMIx, and this MPICH does not. {_MATCH_LAUNCHER}")
    with warnings.catch_warnings(action="ignore"):  # mpi4py would warn of a mismatch on every rank
        mpi.Init_thread(mpi.THREAD_FUNNELED)
    launched = _first_set(_SIZE_VARIABLES) or 1
    if mpi.COMM_WORLD.size == 1 < launched:
        mpi.Finalize()
        raise SetupError(
            f"the launcher started {launched} separate jobs of one rank, because it does not "
            f"match the MPI library ({mpi.get_vendor()[0]}). {_MATCH_LAUNCHER}"
        )
    return mpi.COMM_WORLD


def srun_plugin() -> str:
    """The protocol in which srun must speak to the MPI library."""
    return "pmix" if _library().get_vendor()[0] == "Open MPI" else "pmi2"


def leave() -> None:
    _library().Finalize()


def exit_with(status: int) -> NoReturn:
    """End a rank that has left MPI, without the slow teardown of the interpreter.

    Only one rank should give a status: launchers print a line for each that does. It lingers under
    `srun --kill-on-bad-exit`, which would kill the slower ranks and report their status instead.
    """
    sys.stdout.flush()
    if status and "SLURM_STEP_ID" in os.environ:
        time.sleep(1)
    os._exit(status)


def abort(status: int) -> None:
    """End every rank now."""
    _library().COMM_WORLD.Abort(status)


def _library() -> Any:
    import mpi4py

    mpi4py.rc(initialize=False, finalize=False)
    # The cause has been reported by the time of an abort; MPICH would add a line of its own.
    os.environ.setdefault("MPIR_CVAR_SUPPRESS_ABORT_MESSAGE", "1")
    try:
        from mpi4py import MPI
    except (ImportError, RuntimeError) as error:
        raise SetupError(f"several ranks need an MPI library; none loads. {INSTALL_MPI}") from error
    return MPI


def _lacks_pmix(mpi: Any) -> bool:
    """An MPICH configured without PMIx aborts under it, with an error stack from every rank."""
    build = mpi.Get_library_version().lower()
    is_needed = "PMIX_RANK" in os.environ and not {"PMI_FD", "PMI_PORT"} & os.environ.keys()
    return is_needed and "mpich configure:" in build and "pmix" not in build


def _first_set(variables: tuple[str, ...]) -> int | None:
    return next((int(os.environ[name]) for name in variables if os.environ.get(name)), None)
