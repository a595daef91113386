"""The `treemine` program."""

from collections.abc import Sequence

from subdue_dist.common.cli import command
from treemine import commands

PROGRAM = command.Program(
    "treemine",
    "Find the frequent, closed or maximal subtrees of a forest or of one large tree.",
    commands,
)


def main(argv: Sequence[str] | None = None) -> int:
    return command.main(PROGRAM, argv)
