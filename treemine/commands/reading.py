"""The options that say how to read a forest, for every command that reads one."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from treemine.formats.catalog import FORMATS
from treemine.formats.options import ReadOptions


def add_reading_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--format",
        choices=FORMATS,
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: from each file's name or first lines)",
    )
    group.add_argument(
        "--drop-leaves",
        action="store_true",
        help="remove the input's leaves first, such as the words of parse trees",
    )
    group.add_argument(
        "--split-at",
        metavar="LABEL",
        help="make a forest of the outermost subtrees with this label",
    )
    group.add_argument(
        "--label",
        metavar="COLUMNS",
        help="the CoNLL-U columns that make a label (default: DEPREL,UPOS)",
    )
    group.add_argument(
        "--attributes", action="store_true", help="make nodes of XML and HTML attributes"
    )
    group.add_argument(
        "--text",
        action="store_true",
        help="make leaves of XML and HTML text, JSON values, and Python names and constants",
    )


def reading_options(args: Namespace) -> ReadOptions:
    return ReadOptions(**{field.name: getattr(args, field.name) for field in fields(ReadOptions)})
