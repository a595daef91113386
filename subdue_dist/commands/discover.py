"""`subdue discover`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from subdue_dist.commands.outputs import GraphOutputs
from subdue_dist.commands.searching import add_search_arguments
from subdue_dist.common.cli.flags import add_flag, given, heading
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.background import Background
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.settings import DiscoverOptions, Settings


def add_arguments(parser: ArgumentParser) -> None:
    add_search_arguments(parser, DiscoverOptions)
    group = heading(parser, "output")
    text = "write each iteration's best substructure"
    add_flag(group, "--out", ["-out"], metavar="FILE", help=text)
    detail = (
        "detail: 1 only the best substructure, 2 the best list (default), 3 instances too, "
        "4 each new best on the way, 5 each substructure extended"
    )
    add_flag(
        group,
        "--output",
        ["-output"],
        type=int,
        choices=range(1, 6),
        default=2,
        metavar="N",
        help=detail,
    )


def run(job: Job, args: Namespace) -> None:
    settings = given(args, Settings)
    if args.compress and args.graph == "-":
        raise UsageError("--compress writes GRAPH.cmp, so the graph cannot be standard input")
    compressed = f"{Path(args.graph)}.cmp" if args.compress else None
    outputs = GraphOutputs(job, args, compressed)

    from subdue_dist.discovery.run import run_discovery
    from subdue_dist.formats.text.subdue_writer import write_graph, write_patterns

    background = given(args, Background)
    reading, counts_only = given(args, ReadOptions), outputs.is_text_only and args.output < 3
    discovery = run_discovery(job, outputs.source, reading, settings, background, counts_only)
    if job.ranks.is_master:
        if args.out:
            bests = (best for each in discovery.iterations for best in each.substructures[:1])
            write_patterns([best.pattern for best in bests], args.out)
        if compressed and discovery.compressed:
            write_graph(discovery.compressed, compressed, job.note)
        outputs.write(discovery, detail=args.output)
