"""The `subdue` command."""

from collections.abc import Sequence

from subdue_dist import commands
from subdue_dist.common.cli import command

PROGRAM = command.Program(
    "subdue", "Find, learn from and count the substructures that repeat in a graph.", commands
)


def main(argv: Sequence[str] | None = None) -> int:
    return command.main(PROGRAM, argv)
