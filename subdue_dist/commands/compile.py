"""`subdue compile`: every kernel, ahead of the first run."""

from argparse import ArgumentParser, Namespace

from subdue_dist import commands
from subdue_dist.common.cli.compiling import compile_ahead
from subdue_dist.common.mpi.job import Job

SERIAL = True

_LINES = [
    "discover @ring.g --recursion --iterations 2",
    "discover @ring.g --threshold 0.2 --limit 5",
    "discover @examples.g --overlap --limit 5",
    "discover @large.g --limit 5",
    "summarize @ring.g",
    "anomalies @ring.g",
    "cluster @varied.g",
    "grammar @ring.g",
    "learn @examples.g --folds 2",
    "find @motif.g @ring.g --threshold 0.2",
    "match @motif.g @other.g",
    "frequent @examples.g --min-support 2 --max-edges 4 --occurrences --out @out.jsonl",
    "frequent @undirected.g --min-support 2 --keep closed --out @out.gspan",
    "frequent @examples.g --min-support 2 --max-edges 4 --out @out.csv",
    "frequent @ring.g --min-support 5 --max-edges 6 --keep closed",
    "contrast @examples.g",
    "partition @large.g --parts 2 --out @shards",
    "convert @named.csv @named.json",
    "convert @numbered.csv @numbered.json",
]


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.analysis.compiling import call_rare_kernels

    motif, other = _ring(1, "abcd"), _ring(1, "abce")
    files = {
        "motif.g": motif,
        "other.g": _ring(2, "abd"),
        "ring.g": _ring(12, "abcd") + "v 49 e\nu 1 49 x\n",
        "varied.g": "".join(
            f"XP\n{_ring(50, chr(letter) + 'abc')}" for letter in b"defghijklmnopqrstuvwxyz"
        ),
        "large.g": _ring(50_000, "abcd"),
        "examples.g": 8 * f"XP\n{motif}XN\n{other}",
        "undirected.g": 2 * "XP\nv 1 a\nv 2 b\nu 1 2 x\n",
        "named.csv": "source,target,label\nann,bob,knows\nbob,cy,knows\n",
        "numbered.csv": "source,target\n1,2\n2,3\n",
    }
    compile_ahead(job, commands, files, _LINES, call_rare_kernels)


def _ring(copies: int, labels: str) -> str:
    """Cycles of these labels, each with a chord and an edge to the next, in SUBDUE's format."""
    size = len(labels)
    count = copies * size
    lines = [f"v {vertex + 1} {labels[vertex % size]}\n" for vertex in range(count)]
    for first in range(1, count, size):
        lines += (f"u {first + at} {first + (at + 1) % size} x\n" for at in range(size))
        lines += f"u {first} {first + 2} y\n", f"d {first + 1} {(first + size) % count + 1} z\n"
    return "".join(lines)
