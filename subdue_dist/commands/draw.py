"""`subdue draw`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from subdue_dist.report.options import DrawOptions

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a graph, a file of patterns, or a saved result; or -")
    add("output", metavar="OUT", help="the picture to write, or -")
    add_options(parser, DrawOptions)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.api.drawing import draw

    draw(args.input, args.output, note=job.note, **vars(given(args, DrawOptions)))
