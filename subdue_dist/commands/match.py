"""`subdue match`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.outputs import GraphOutputs
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="the graph to edit")
    parser.add_argument("second", metavar="B", help="the graph that it is to become")
    add_options(parser, ReadOptions)
    add_outputs(parser)


def run(job: Job, args: Namespace) -> None:
    outputs = GraphOutputs(job, args)

    from subdue_dist.analysis.matching.comparison import run_match

    match = run_match(job, args.first, args.second, given(args, ReadOptions))
    outputs.write(match)
