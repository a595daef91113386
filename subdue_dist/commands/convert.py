"""`subdue convert`: write a graph in another format."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import WRITABLE_FORMATS

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a graph file, folder or database, or -")
    parser.add_argument("output", metavar="OUT", help="the file to write, or -")
    parser.add_argument(
        "--to",
        metavar="NAME",
        help=f"one of {', '.join(WRITABLE_FORMATS)} (default: by the name of OUT)",
    )
    parser.add_argument(
        "--drop-label",
        action="append",
        default=[],
        metavar="LABEL",
        help="leave out the vertices and edges with this label; may be repeated",
    )
    add_reading_arguments(parser)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.formats.save import convert

    reading = asdict(reading_options(args))
    remarks = convert(
        args.input, args.output, to=args.to, drop_labels=args.drop_label, note=job.note, **reading
    )
    # What the output lacks is said even under --quiet.
    for remark in remarks:
        print(f"{args.output}: {remark}", file=sys.stderr)
