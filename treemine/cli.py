"""The `treemine` program."""

from collections.abc import Sequence

from subdue_dist.common.cli import command

PROGRAM = command.Program(
    "treemine",
    "Find the frequent, closed or maximal subtrees of a forest or of one large tree.",
    "treemine.commands",
    {
        "mine": "find the frequent, closed or maximal subtrees",
        "find": "list the occurrences of a given pattern",
        "stats": "measure sizes, depths and labels, and bound the number of induced subtrees",
        "draw": "draw trees, a pattern or a saved result as SVG, PNG or DOT",
        "convert": "write trees in another format",
    },
)


def main(argv: Sequence[str] | None = None) -> int:
    return command.main(PROGRAM, argv)
