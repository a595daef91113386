"""`subdue match`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.mpi.job import Job

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="the graph to edit")
    parser.add_argument("second", metavar="B", help="the graph that it is to become")
    add_reading_arguments(parser)
    add_json_argument(parser)


def run(job: Job, args: Namespace) -> None:
    check_outputs(job, args)

    from subdue_dist.analysis.matching.comparison import run_match
    from subdue_dist.report.matching import match_lines

    match = run_match(job, args.first, args.second, reading_options(args))
    write_result(args, match, match_lines(match))
