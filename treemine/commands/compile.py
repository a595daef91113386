"""`treemine compile`: every kernel, ahead of the first run."""

from argparse import ArgumentParser, Namespace

from subdue_dist.common.cli.compiling import compile_ahead
from subdue_dist.common.mpi.job import Job
from treemine import commands

SERIAL = True

_USUAL, _OTHER, _ODD = (
    "(a (b (c x) (c y)) (b (c x)) (d z))\n",
    "(a (d z) (d z))\n",
    "(a (b (c x)))\n",
)
_FILES = {
    "trees.ptb": 12 * _USUAL + _USUAL.replace("z", "y") + _ODD,
    "others.ptb": 12 * _OTHER,
    "trees.txt": "A,B,^,C,^,^\n",
    "trees.asc": "0 0 3 1 2 -1\n",
}
_LINES = [
    "mine @trees.ptb --out @out.txt",
    "mine @trees.ptb --unordered --out @out.jsonl",
    "mine @trees.ptb --match embedded --max-size 3 --out @out.csv",
    "mine @trees.ptb --match homomorphic --keep closed",
    "mine @trees.ptb --match homomorphic --keep frequent --max-size 3",
    "find a(b,d) @trees.ptb --match embedded",
    "find a(b,d) @trees.ptb --match embedded --unordered",
    "find a(b(c(x)),b(c(y))) @trees.ptb --unordered",
    "summarize @trees.ptb",
    "anomalies @trees.ptb",
    "contrast @trees.ptb @others.ptb",
    "stats @trees.txt",
    "stats @trees.asc",
]


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(job: Job, args: Namespace) -> None:
    compile_ahead(job, commands, _FILES, _LINES)
