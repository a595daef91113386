"""Joining the ranks that a launcher started, and the set-up mistakes that prevent it."""

import os
import sys
import time
import warnings
from typing import Any, NoReturn

from subdue_dist.common.errors import SetupError
from subdue_dist.common.mpi import signals

# MPI's own launchers come first: inside an allocation they start their helpers through srun.
_SIZE_VARIABLES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")
_RANK_VARIABLES = ("PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "SLURM_PROCID")

INSTALL_MPI = (
    "On a cluster, load the site's MPI module. Elsewhere, `pip install mpich` in this environment"
)
_MATCH_LAUNCHER = (
    "Use the library's own mpiexec, or `srun --mpi=pmi2` for MPICH and `srun --mpi=pmix` for "
    "Open MPI; Cray takes cray_shasta, and Intel MPI pmi2 with I_MPI_PMI_LIBRARY set. If the "
    "mpich wheel hides the library that you want, `pip uninstall mpich`"
)


def is_launched() -> bool:
    """Whether a launcher may have started this process as one of several."""
    if _is_typed_in_step():
        return False
    size = _first_set(_SIZE_VARIABLES)
    return "PMIX_RANK" in os.environ if size is None else size > 1


def _is_typed_in_step() -> bool:
    """The shell of `srun -n4 --pty bash` hands the step's size on to commands that run alone.

    The ranks of a launcher that is run from it have pipes in place of its terminal.
    """
    is_task = os.environ.get("SLURM_TASK_PID") == str(os.getpid())
    return "SLURM_PTY_PORT" in os.environ and not is_task and (os.isatty(0) or os.isatty(2))


def is_first_process() -> bool:
    """Whether this process speaks for the job, while MPI cannot yet say so."""
    return not (is_launched() and _first_set(_RANK_VARIABLES))


def is_under_srun() -> bool:
    return "SLURM_STEP_ID" in os.environ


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
    mpi = _library()
    if "CRAY MPICH" in mpi.Get_library_version():
        return "cray_shasta"
    return "pmix" if mpi.get_vendor()[0] == "Open MPI" else "pmi2"


def leave(status: int) -> NoReturn:
    """End this rank. Only one should give a status: launchers print a line for each that does."""
    sys.stdout.flush()
    _library().Finalize()
    if status and is_under_srun():
        time.sleep(1)  # or --kill-on-bad-exit kills slower ranks, and srun reports their status
    # Never os._exit: MPICH takes leave of its launcher in an exit handler.
    sys.exit(status)


def abort(status: int) -> None:
    """End every rank. The cause has been reported, so MPI's own remarks are dropped."""
    time.sleep(0.2)  # the launcher may still be forwarding what was printed
    if is_under_srun() and signals.seconds_since_terminated():
        os._exit(status)  # srun is already ending the step, and an abort would wait for that
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    _library().COMM_WORLD.Abort(status)


def _library() -> Any:
    import mpi4py

    mpi4py.rc(initialize=False, finalize=False)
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
