"""`subdue mdl`: `subdue find` under a measure of compression."""

from argparse import ArgumentParser

from subdue_dist.commands import find

run = find.run


def add_arguments(parser: ArgumentParser) -> None:
    find.add_arguments(parser)
    text = "measure in bits, or in vertices and edges (mdl)"
    parser.add_argument("--eval", choices=("mdl", "size"), default="mdl", help=text)
