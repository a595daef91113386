"""`subdue convert`: write a graph in another format."""

import sys
from argparse import ArgumentParser, Namespace

from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ConvertOptions

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a graph file, folder or database, or -")
    parser.add_argument("output", metavar="OUT", help="the file to write, or -")
    add_options(parser, ConvertOptions)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.formats.save import convert

    remarks = convert(args.input, args.output, note=job.note, **vars(given(args, ConvertOptions)))
    # What the output lacks is said even under --quiet.
    for remark in remarks:
        print(f"{args.output}: {remark}", file=sys.stderr)
