"""`subdue mdl`: `subdue find` under a measure of compression."""

from argparse import ArgumentParser

from subdue_dist.commands import find
from subdue_dist.model.settings import MdlOptions

run = find.run


def add_arguments(parser: ArgumentParser) -> None:
    find.add_arguments(parser, MdlOptions)
