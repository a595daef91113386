"""`subdue draw`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.limits import FORMATS, PANELS

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a graph, a file of patterns, or a saved result; or -")
    add("output", metavar="OUT", help="the picture to write, or -")
    add("--to", choices=FORMATS, help="the picture's format (default: by the name of OUT)")
    text = f"the most patterns or examples to draw (default: {PANELS})"
    add("--top", type=int, default=PANELS, metavar="N", help=text)
    add("--example", type=int, metavar="N", help="draw only this example, counted from 1")
    add_reading_arguments(parser)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.report.drawing import draw

    choices = {"to": args.to, "top": args.top, "example": args.example}
    draw(args.input, args.output, note=job.note, **choices, **vars(reading_options(args)))
