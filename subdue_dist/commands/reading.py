"""The options of every command that reads a graph."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from subdue_dist.formats.options import FORMATS, ReadOptions


def add_reading_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the graph")
    group.add_argument(
        "--format",
        metavar="NAME",
        help=f"one of {', '.join(FORMATS)} (default: by the file's name or first lines)",
    )
    direction = group.add_mutually_exclusive_group()
    direction.add_argument(
        "--undirected",
        "-undirected",
        dest="directed",
        action="store_false",
        default=None,
        help="read edges as undirected, except the d lines of a .g file",
    )
    direction.add_argument(
        "--directed",
        action="store_true",
        default=None,
        help="read the edges of a gSpan file or TU folder as directed",
    )
    group.add_argument(
        "--columns",
        metavar="SOURCE,TARGET[,LABEL]",
        help="the columns of an edge list, by name or by number from 1",
    )
    group.add_argument(
        "--vertices", metavar="FILE", help="a table of id,label for the vertices of an edge list"
    )
    for kind in ("vertex", "edge"):
        group.add_argument(
            f"--{kind}-label",
            metavar="NAME",
            help=f"the attribute or column that labels each {kind}, or several: A,B",
        )
    group.add_argument(
        "--positive", metavar="CLASS", help="make the examples of every other class negative"
    )
    group.add_argument(
        "--bins",
        type=int,
        metavar="N",
        help="cut each numeric column of a database into N ranges of about equal count",
    )


def reading_options(args: Namespace) -> ReadOptions:
    return ReadOptions(**{field.name: getattr(args, field.name) for field in fields(ReadOptions)})
