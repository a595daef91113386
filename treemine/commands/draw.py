"""`treemine draw`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.limits import FORMATS, PANELS
from treemine import formats
from treemine.commands.reading import add_reading_arguments, reading_options

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a file or folder of trees, or a saved result; or -")
    add("output", metavar="OUT", help="the picture to write, or -")
    add("--pattern", action="store_true", help="IN is itself a pattern, such as 'A(B,C)'")
    add("--to", choices=FORMATS, help="the picture's format (default: by the name of OUT)")
    text = f"the most patterns or trees to draw (default: {PANELS})"
    add("--top", type=int, default=PANELS, metavar="N", help=text)
    add("--tree", metavar="ID", help="draw only the tree with this id")
    add_reading_arguments(parser)


def run(job: Job, args: Namespace) -> None:
    from treemine.report.drawing import draw, pattern_of

    subject = pattern_of(formats.parse_pattern(args.input)) if args.pattern else args.input
    choices = {"to": args.to, "top": args.top, "tree": args.tree}
    draw(subject, args.output, note=job.note, **choices, **vars(reading_options(args)))
