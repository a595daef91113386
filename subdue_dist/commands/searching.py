"""The arguments of every command that runs the beam search."""

from argparse import SUPPRESS, Action, ArgumentParser
from typing import Any

from subdue_dist.commands.outputs import add_graph
from subdue_dist.common.cli.flags import add_options
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.formats.background import Background
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.settings import SearchOptions


def add_search_arguments(parser: ArgumentParser, options: type[SearchOptions]) -> None:
    add_graph(parser)
    add_options(parser, options, Background, ReadOptions)
    add_outputs(parser)
    for name in ("inc", "variables", "relations"):
        flags = [f"-{name}"] if hasattr(options, name) else [f"-{name}", f"--{name}"]
        parser.add_argument(*flags, action=_Refuse, nargs=0, default=SUPPRESS, help=SUPPRESS)


class _Refuse(Action):
    def __call__(self, parser: ArgumentParser, *_: Any) -> None:
        parser.error(f"C SUBDUE's -{self.dest} is not supported")
