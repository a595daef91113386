#!/bin/bash
# Tree mining. Give sbatch's options before this file, and treemine's after it:
#
#   sbatch --nodes=4 --ntasks-per-node=32 slurm/treemine.sbatch corpus.xml --min-support 5%
#
# The summary is in treemine-JOBID.out, and the patterns in treemine-JOBID.jsonl unless --out says
# otherwise. Two minutes before the wall time the search stops and keeps the patterns so far.
#SBATCH --job-name=treemine
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120
#SBATCH --output=%x-%j.out
set -eu

# The environment that was active at submission, or else the checkout's own.
PATH=$PATH:$SLURM_SUBMIT_DIR/.venv/bin
mpi=${SLURM_MPI_TYPE:-$(treemine --srun-mpi)}

srun --kill-on-bad-exit --mpi="$mpi" treemine mine --out "treemine-$SLURM_JOB_ID.jsonl" "$@"
