#!/bin/bash
# A search of any length, in allocations of limited length. Give a whole command after this file:
#
#   sbatch --time=04:00:00 slurm/requeue.sbatch treemine corpus.xml --min-support 2 --out all.jsonl
#   sbatch --time=04:00:00 slurm/requeue.sbatch subdue graph.g --json result.json
#
# Five minutes before the wall time the search saves itself, and the job goes back in the queue.
# It also resumes if SLURM requeues it after a node failure or a preemption.
#SBATCH --job-name=mining
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=%x-%j.out
set -eu

# The environment that was active at submission, or else the checkout's own.
PATH=$PATH:$SLURM_SUBMIT_DIR/.venv/bin
mpi=${SLURM_MPI_TYPE:-$(subdue --srun-mpi)}
checkpoint=checkpoint-$SLURM_JOB_ID

status=0
srun --kill-on-bad-exit --mpi="$mpi" "$@" --checkpoint "$checkpoint" || status=$?

case $status in
    0) rm -rf "$checkpoint" ;;
    3) scontrol requeue "$SLURM_JOB_ID" ;;
esac
exit "$status"
