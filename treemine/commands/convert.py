"""`treemine convert`: write trees in another format."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from subdue_dist.common.mpi.job import Job
from treemine import formats
from treemine.commands.reading import add_reading_arguments, reading_options
from treemine.formats.catalog import WRITABLE

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file or folder of trees, or -")
    parser.add_argument("output", metavar="OUT", help="the file to write, or -")
    parser.add_argument(
        "--to",
        choices=WRITABLE,
        metavar="FORMAT",
        help=f"{', '.join(WRITABLE)} (default: from the name of OUT)",
    )
    parser.add_argument(
        "--label-table",
        metavar="FILE",
        help="write labels as numbers, as other miners need, and their meanings to this CSV file",
    )
    add_reading_arguments(parser)


def run(job: Job, args: Namespace) -> None:
    formats.convert(
        args.input,
        args.output,
        to=args.to,
        label_table=args.label_table,
        note=job.note,
        **asdict(reading_options(args)),
    )
