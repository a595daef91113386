"""Joining the ranks that a launcher started, and the set-up mistakes that prevent it."""

import os
from typing import Any

from subdue_dist.runtime.errors import SetupError

# MPI's own launchers come first: inside an allocation they start their helpers through srun.
_SIZE_VARIABLES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")
_RANK_VARIABLES = ("PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "SLURM_PROCID")

INSTALL_MPI = (
    "On a cluster, load the site's MPI module. Elsewhere, `pip install mpich` in this environment"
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
    if "OMPI_COMM_WORLD_SIZE" in os.environ and mpi.get_vendor()[0] == "MPICH":
        raise SetupError(
            "Open MPI's mpirun started this job, but the MPI library in use is MPICH. "
            "Use MPICH's mpiexec, or `pip uninstall mpich` to use the system's Open MPI"
        )
    mpi.Init_thread(mpi.THREAD_FUNNELED)
    launched = _first_set(_SIZE_VARIABLES) or 1
    if mpi.COMM_WORLD.size == 1 < launched:
        mpi.Finalize()
        raise SetupError(
            f"the launcher started {launched} separate jobs of one rank, because it does not "
            f"match the MPI library ({mpi.get_vendor()[0]}). Use that library's own mpiexec, "
            "`srun --mpi=pmi2` for MPICH, or `srun --mpi=pmix` for Open MPI"
        )
    return mpi.COMM_WORLD


def leave() -> None:
    _library().Finalize()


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


def _first_set(variables: tuple[str, ...]) -> int | None:
    return next((int(os.environ[name]) for name in variables if os.environ.get(name)), None)
