"""`subdue frequent`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Literal

from subdue_dist.commands.outputs import GraphOutputs
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions
from subdue_dist.frequent.query import Query


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    add_options(parser, Query, ReadOptions)
    group = add_outputs(parser)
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
    outputs = GraphOutputs(job, args)

    from subdue_dist.frequent.mining import Run, shared_graph

    kept = replace(query, top=outputs.patterns_kept(query.top))
    mining = Run(job, shared_graph(job, outputs.source, given(args, ReadOptions)), kept, style)
    mining.write(args.out)
    if job.ranks.is_master:
        outputs.write(mining.summary(query.top), mining.summary(kept.top) if args.html else None)


def _style(args: Namespace) -> Literal["jsonl", "gspan"] | None:
    if args.out is None:
        return None
    is_gspan = args.out.lower().removesuffix(".gz").endswith((".gspan", ".lg", ".data"))
    if args.out_format == "jsonl" or not (args.out_format or is_gspan):
        return "jsonl"
    if args.occurrences:
        raise UsageError("gSpan's format has no place for --occurrences: use .jsonl")
    return "gspan"
