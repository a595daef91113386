"""`subdue discover`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.commands.searching import (
    add_extension_arguments,
    add_option,
    add_recursion_argument,
    add_search_arguments,
    search_settings,
)
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.background import Background


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    add_search_arguments(parser)
    add_recursion_argument(add_extension_arguments(parser))
    add_reading_arguments(parser)
    group = add_json_argument(parser)
    add_html_argument(group)
    add_option(group, "out", metavar="FILE", help="write each iteration's best substructure")
    add_option(group, "compress", action="store_true", help="write what is left as GRAPH.cmp")
    detail = (
        "detail: 1 only the best substructure, 2 the best list (default), 3 instances too, "
        "4 each new best on the way, 5 each substructure extended"
    )
    add_option(group, "output", type=int, choices=range(1, 6), default=2, metavar="N", help=detail)


def run(job: Job, args: Namespace) -> None:
    settings = search_settings(args)
    if args.compress and args.graph == "-":
        raise UsageError("--compress writes GRAPH.cmp, so the graph cannot be standard input")
    compressed = f"{Path(args.graph)}.cmp" if args.compress else None
    check_outputs(job, args, compressed)
    page = Page(job, args)

    from subdue_dist.discovery.run import run_discovery
    from subdue_dist.formats.text.subdue_writer import write_graph, write_patterns
    from subdue_dist.report.text import discovery_lines

    background = Background(args.ps, args.prime)
    discovery = run_discovery(job, page.source, reading_options(args), settings, background)
    if job.ranks.is_master:
        if args.out:
            bests = (best for each in discovery.iterations for best in each.substructures[:1])
            write_patterns([best.pattern for best in bests], args.out)
        if compressed and discovery.compressed:
            write_graph(discovery.compressed, compressed, job.note)
        write_result(args, discovery, discovery_lines(discovery, args.output))
        page.write(discovery)
