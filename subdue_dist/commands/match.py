"""`subdue match`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="the graph to edit")
    parser.add_argument("second", metavar="B", help="the graph that it is to become")
    add_options(parser, ReadOptions)
    add_json_argument(parser)


def run(job: Job, args: Namespace) -> None:
    check_outputs(job, args)

    from subdue_dist.analysis.matching.comparison import run_match
    from subdue_dist.report.matching import match_lines

    match = run_match(job, args.first, args.second, given(args, ReadOptions))
    write_result(args, match, match_lines(match))
