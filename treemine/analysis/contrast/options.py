"""The options of `treemine contrast`. The command line imports this module to print its help."""

from dataclasses import dataclass

from subdue_dist.common.contrast.options import ClassOptions, ContrastOptions
from subdue_dist.common.options import option
from treemine.model.options import RuleOptions


@dataclass(frozen=True, kw_only=True)
class SubtreeContrastOptions(RuleOptions, ContrastOptions, ClassOptions):
    title = "patterns"

    max_size: int | None = option(
        None,
        "test subtrees of N nodes or fewer; by default chosen from the data",
        least=1,
    )
