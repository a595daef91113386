"""`treemine convert`: write trees in another format."""

from argparse import ArgumentParser, Namespace

from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from treemine import formats
from treemine.formats.options import ConvertOptions

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file or folder of trees, or -")
    parser.add_argument("output", metavar="OUT", help="the file to write, or -")
    add_options(parser, ConvertOptions)


def run(job: Job, args: Namespace) -> None:
    formats.convert(args.input, args.output, note=job.note, **vars(given(args, ConvertOptions)))
