"""`subdue discover`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.commands.searching import add_option, add_search_arguments, search_settings
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.runtime.job import Job


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    add_search_arguments(parser)
    add_reading_arguments(parser)
    group = add_json_argument(parser)
    detail = "detail: 1 only the best substructure, 2 the best list (default), 3 to 5 instances too"
    add_option(group, "output", type=int, choices=range(1, 6), default=2, metavar="N", help=detail)


def run(job: Job, args: Namespace) -> None:
    settings = search_settings(args)
    check_outputs(job, args.json)

    from subdue_dist.discovery import run_discovery
    from subdue_dist.report.text import discovery_lines

    discovery = run_discovery(job, args.graph, reading_options(args), settings)
    if job.ranks.is_master:
        write_result(args, discovery, discovery_lines(discovery, args.output))
