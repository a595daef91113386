"""The options that every summary has."""

from dataclasses import dataclass

from subdue_dist.common.options import Options, option


@dataclass(frozen=True, kw_only=True)
class SummaryOptions(Options):
    title = "patterns"

    top: int = option(10, "patterns to show in the report; other outputs have them all", least=0)
