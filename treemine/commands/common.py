"""What `mine`, `find` and `stats` share: the input, the rule, and where results go."""

import sys
from argparse import ArgumentParser, Namespace, _ArgumentGroup
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from subdue_dist.common.cli.flags import given
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import STANDARD_STREAM, check_writable
from subdue_dist.common.mpi.job import Job
from treemine import formats
from treemine.formats.options import ReadOptions

if TYPE_CHECKING:
    from treemine.model.forest import Forest


def add_inputs(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="FILE", help="files or folders of trees, or -")


def add_out_arguments(group: _ArgumentGroup, what: str) -> None:
    group.add_argument(
        "--out", metavar="FILE", help=f"write {what}: JSON Lines for .jsonl, else text; - is stdout"
    )
    group.add_argument(
        "--out-format", choices=["text", "jsonl"], help="the style of --out, whatever its name"
    )


def out_style(args: Namespace) -> Literal["text", "jsonl"]:
    is_json = (args.out or "").lower().removesuffix(".gz").endswith(".jsonl")
    return args.out_format or ("jsonl" if is_json else "text")


def check_out(args: Namespace) -> None:
    if args.out not in (None, STANDARD_STREAM):
        out = Path(args.out)
        if out.is_file() and any(
            Path(path).exists() and out.samefile(path) for path in args.inputs
        ):
            raise UsageError(f"--out {args.out} would overwrite the input")
    check_writable(args.out)


def read_forest(job: Job, args: Namespace) -> "Forest":
    with job.phase("reading"):
        job.progress("Reading")
        return formats.load_forest(args.inputs, given(args, ReadOptions), job.note)


def show(text: str, args: Namespace) -> None:
    """Print for a person, out of the way of any lines on standard output."""
    print(text, file=sys.stderr if args.out in (STANDARD_STREAM, "/dev/stdout") else sys.stdout)
