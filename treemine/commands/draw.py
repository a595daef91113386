"""`treemine draw`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from treemine.formats.options import DrawOptions

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a file or folder of trees, or a saved result; or -")
    add("output", metavar="OUT", help="the picture to write, or -")
    add("--pattern", action="store_true", help="IN is itself a pattern, such as 'A(B,C)'")
    add_options(parser, DrawOptions)


def run(job: Job, args: Namespace) -> None:
    from treemine.api.drawing import draw
    from treemine.report.saved import parsed_pattern

    subject = parsed_pattern(args.input) if args.pattern else args.input
    draw(subject, args.output, note=job.note, **vars(given(args, DrawOptions)))
