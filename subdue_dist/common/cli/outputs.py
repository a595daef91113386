"""Where a command's result goes: the text report, `--json`, `--html` and `--out FILE.csv`."""

import shlex
import sys
from abc import ABC, abstractmethod
from argparse import ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, ClassVar

from subdue_dist.common.cli.flags import heading
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import STANDARD_STREAM, check_apart, check_writable
from subdue_dist.common.io.json_file import write_json
from subdue_dist.common.io.terminal import printable
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.limits import CARDS
from subdue_dist.common.results.kinds import Kinds
from subdue_dist.common.results.result import Result
from subdue_dist.common.results.wording import stop_text

STANDARD_OUTPUT = (STANDARD_STREAM, "/dev/stdout")
_LINES_A_WRITE = 10_000

StopReason = Callable[[], str | None]


def add_outputs(
    parser: ArgumentParser, json: bool = True, table: str | None = None
) -> _ArgumentGroup:
    """`table` says what a row of `--out` stands for. Without it, a command may add its own."""
    group = heading(parser, "output")
    if json:
        text = "write the result as JSON; - puts it on standard output, in place of the report"
        group.add_argument("--json", metavar="FILE", help=text)
    text = "write a page with drawings of the patterns and of where they occur"
    group.add_argument("--html", metavar="FILE", help=text)
    if table:
        text = f"write a CSV table with a row for each {table}; - is standard output"
        group.add_argument("--out", dest="table", metavar="FILE", help=text)
    return group


class Outputs(ABC):
    """Make it before the search, so that a path that cannot be written is refused at once.

    A command's own `--out` or `--counts` is checked too, and so are its `more` paths.
    """

    kinds: ClassVar[Kinds]

    def __init__(self, job: Job, args: Namespace, *more: str | None) -> None:
        self.job, self.args = job, args
        self._json, self._html, self._table, self._out = map(
            vars(args).get, ("json", "html", "table", "out")
        )
        self._out = self._out or vars(args).get("counts")
        if job.ranks.is_master:
            self._check([self._json, self._table, self._out, self._html, *more])

    @abstractmethod
    def input_paths(self) -> list[str | None]:
        """All that the command reads."""

    @abstractmethod
    def is_read_from_folders(self, path: str) -> bool:
        """Whether a file of this name would be read, if it lay in an input folder."""

    @abstractmethod
    def page_input(self) -> tuple[Any, str | None, dict[str, object]]:
        """The graph or forest that was searched, its name, and the options it was read with."""

    def page_operands(self) -> list[str]:
        """What stands before the input in the command, such as a given pattern."""
        return []

    @property
    def is_text_only(self) -> bool:
        """Whether the result goes nowhere but into the text report."""
        return not (self._json or self._html or self._table)

    def patterns_kept(self, top: int) -> int:
        """A page shows more patterns than the text report does."""
        return max(top, CARDS) if self._html else top

    def write(self, result: Result | None, for_page: Result | None = None, **details: Any) -> None:
        """Write all that was asked for, on the master. `details` go to the kind's `text`.

        `for_page` is the same result with `patterns_kept` patterns.
        """
        if result is None or not self.job.ranks.is_master:
            return
        stop_reason = self.job.writing_limit()
        if self._json:
            write_json(result.to_fields(), self._json, stop_reason)
        if self._table:
            _write_table(result, self._table)
        if self._json not in STANDARD_OUTPUT:
            self.show(self._text(result, details, stop_reason))
        if self._html:
            self._write_page(for_page or result, self._html, stop_reason)

    def show(self, lines: Iterable[str]) -> None:
        """Print for a person, out of the way of anything else on standard output."""
        is_taken = any(path in STANDARD_OUTPUT for path in (self._out, self._table, self._html))
        (sys.stderr if is_taken else sys.stdout).writelines(f"{printable(x)}\n" for x in lines)

    def _check(self, outputs: Sequence[str | None]) -> None:
        if sum(path in STANDARD_OUTPUT for path in outputs) > 1:
            raise UsageError("only one result can go to standard output")
        files = self.input_paths()
        for path in filter(None, outputs):
            check_apart(path, files, folders=self.is_read_from_folders(path))
            check_writable(path)
            files.append(path)
        if self._html:
            from subdue_dist.common.pictures.page import check_page

            check_page(self._html)

    def _text(self, result: Result, details: dict[str, Any], stop: StopReason) -> Iterator[str]:
        lines = iter(self.kinds.text(result, **details))
        yield from islice(lines, _LINES_A_WRITE)
        for line in lines:
            if stop():
                yield "The rest of this report is left out."
                break
            yield line
            yield from islice(lines, _LINES_A_WRITE)
        else:
            if not self.job.stopped or result.header()["stopped"]:
                return
        yield stop_text(self.job.stopped)

    def _write_page(self, result: Result, path: str, stop_reason: StopReason) -> None:
        from subdue_dist.common.pictures.page import save_page

        was_stopped = self.job.stopped
        data, name, options = self.page_input()
        report = self.kinds.page(result.to_fields(), data)
        report = replace(
            report, command=shlex.join([*report.command.split(), *self.page_operands()])
        )
        ranks = self.job.ranks.size
        save_page(report, path, name, options | {"ranks": ranks > 1 and ranks}, stop_reason)
        if self.job.stopped and not was_stopped:
            self.job.note(f"The time ran out, so {path} has fewer drawings. All else is whole.")


def _write_table(result: Any, path: str) -> None:
    from subdue_dist.common.io.csv_file import write_csv

    rows = result.rows()
    write_csv(path, result.columns or [*dict.fromkeys(key for row in rows for key in row)], rows)
