#!/bin/bash
# Substructure discovery. Give sbatch's options before this file, and subdue's after it:
#
#   sbatch --nodes=4 --ntasks-per-node=32 slurm/discover.sbatch graph.g --beam 8
#
# The report is in subdue-JOBID.out, and the result in subdue-JOBID.json unless --json says
# otherwise. Two minutes before the wall time the search stops and writes the best so far.
#SBATCH --job-name=subdue
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120
#SBATCH --output=%x-%j.out
set -eu

# The environment that was active at submission, or else the checkout's own.
PATH=$PATH:$SLURM_SUBMIT_DIR/.venv/bin
mpi=${SLURM_MPI_TYPE:-$(subdue --srun-mpi)}

srun --kill-on-bad-exit --mpi="$mpi" subdue discover --json "subdue-$SLURM_JOB_ID.json" "$@"
