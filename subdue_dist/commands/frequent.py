"""`subdue frequent`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Literal

from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.writing import (
    STANDARD_OUTPUT,
    add_json_argument,
    check_outputs,
    write_result,
)
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions
from subdue_dist.frequent.query import Query


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    add_options(parser, Query, ReadOptions)
    group = add_json_argument(parser)
    add_html_argument(group)
    group.add_argument(
        "--out",
        metavar="FILE",
        help="write every subgraph: in gSpan's format for .gspan, .lg and .data, else as JSON "
        "Lines; - is standard output",
    )
    group.add_argument(
        "--out-format", choices=["jsonl", "gspan"], help="the format of --out, whatever its name"
    )


def run(job: Job, args: Namespace) -> None:
    query = given(args, Query)
    style = _style(args)
    check_outputs(job, args)
    page = Page(job, args)

    from subdue_dist.frequent.mining import Run, shared_graph
    from subdue_dist.report.frequent import summary_lines

    kept = replace(query, top=page.patterns_kept(query.top))
    mining = Run(job, shared_graph(job, page.source, given(args, ReadOptions)), kept, style)
    mining.write(args.out)
    if job.ranks.is_master:
        summary = mining.summary(query.top)
        with redirect_stdout(sys.stderr if args.out in STANDARD_OUTPUT else sys.stdout):
            write_result(args, summary, summary_lines(summary))
        if args.html:
            page.write(mining.summary(kept.top))


def _style(args: Namespace) -> Literal["jsonl", "gspan"] | None:
    if args.out is None:
        return None
    is_gspan = args.out.lower().removesuffix(".gz").endswith((".gspan", ".lg", ".data"))
    if args.out_format == "jsonl" or not (args.out_format or is_gspan):
        return "jsonl"
    if args.occurrences:
        raise UsageError("gSpan's format has no place for --occurrences: use .jsonl")
    return "gspan"
