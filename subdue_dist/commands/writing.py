"""Where every command's result goes."""

import sys
from argparse import ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Iterable
from typing import Any, Protocol

from subdue_dist.common.cli.flags import heading
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import STANDARD_STREAM, check_apart, check_writable
from subdue_dist.common.io.json_file import write_json
from subdue_dist.common.io.terminal import printable
from subdue_dist.common.mpi.job import Job

STANDARD_OUTPUT = (STANDARD_STREAM, "/dev/stdout")
_INPUTS = ("graph", "pattern", "ps", "prime", "vertices", "first", "second", "classifier")
_READ_FROM_FOLDERS = (".shard", ".txt", ".csv", ".tsv", ".gz")
_OUTPUTS = ("json", "out", "html")


class Result(Protocol):
    def to_fields(self) -> dict[str, Any]: ...


def add_json_argument(parser: ArgumentParser) -> _ArgumentGroup:
    group = heading(parser, "output")
    text = "write the result as JSON; - puts it on standard output, in place of the report"
    group.add_argument("--json", metavar="FILE", help=text)
    return group


def check_outputs(job: Job, args: Namespace, *more: str | None) -> None:
    """Refuse, before any time is spent, a path that cannot or must not be written."""
    if not job.ranks.is_master:
        return
    files, outputs = [*map(vars(args).get, _INPUTS)], [*map(vars(args).get, _OUTPUTS), *more]
    if sum(path in STANDARD_OUTPUT for path in outputs) > 1:
        raise UsageError("only one result can go to standard output")
    for path in outputs:
        check_apart(path, files, folders=str(path).lower().endswith(_READ_FROM_FOLDERS))
        check_writable(path)
        files.append(path)


def write_result(args: Namespace, result: Result, report: Iterable[str]) -> None:
    if args.json:
        write_json(result.to_fields(), args.json)
    if args.json not in STANDARD_OUTPUT:
        sys.stdout.writelines(f"{printable(line)}\n" for line in report)
