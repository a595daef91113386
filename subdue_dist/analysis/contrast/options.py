"""The options of `subdue contrast`. The command line imports this module to print its help."""

from dataclasses import dataclass, replace

from subdue_dist.common.contrast.options import ClassOptions, ContrastOptions
from subdue_dist.common.options import option
from subdue_dist.formats.options import ReadOptions


@dataclass(frozen=True, kw_only=True)
class SubgraphContrastOptions(ContrastOptions, ClassOptions, ReadOptions):
    title = "patterns"

    max_edges: int | None = option(
        None,
        "test subgraphs of N edges or fewer; by default chosen from the data",
        least=1,
    )

    def reading(self) -> ReadOptions:
        """`positive` may name a class that the input does not know."""
        return replace(self.only(ReadOptions), positive=None)
