"""Where every command's result goes."""

import sys
from argparse import ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Iterable
from typing import Any, Protocol

from subdue_dist.report.json_file import write_json
from subdue_dist.runtime.files import check_writable
from subdue_dist.runtime.job import Job


class Result(Protocol):
    def to_json(self) -> dict[str, Any]: ...


def add_json_argument(parser: ArgumentParser) -> _ArgumentGroup:
    group = parser.add_argument_group("output")
    text = "write the result as JSON; - puts it on standard output, in place of the report"
    group.add_argument("--json", metavar="FILE", help=text)
    return group


def check_outputs(job: Job, *paths: str | None) -> None:
    """Refuse a path that cannot be written before any time is spent."""
    if job.ranks.is_master:
        for path in paths:
            check_writable(path)


def write_result(args: Namespace, result: Result, report: Iterable[str]) -> None:
    if args.json:
        write_json(result.to_json(), args.json)
    if args.json != "-":
        sys.stdout.writelines(f"{line}\n" for line in report)
