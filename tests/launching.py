"""Runs a function of a test module on real ranks. Launches are slow, so each checks many cases."""

import os
import subprocess
import sys
from pathlib import Path


def on_ranks(count, function, *arguments, **environment):
    """Calls `function(comm, *arguments)` on every rank, and returns what the ranks print."""
    program = (
        f"from mpi4py import MPI; from {function.__module__} import {function.__name__} as run; "
        f"run(MPI.COMM_WORLD, *{[*map(str, arguments)]})"
    )
    launcher = Path(sys.executable).with_name("mpiexec")
    done = subprocess.run(
        [launcher, "-n", str(count), sys.executable, "-m", "mpi4py", "-c", program],
        capture_output=True,
        text=True,
        timeout=600,
        cwd=Path(__file__).parents[1],
        env=os.environ | environment,
    )
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    return done.stdout
