"""The options that every summary has."""

from dataclasses import dataclass

from subdue_dist.common.options import Options, option


@dataclass(frozen=True, kw_only=True)
class SummaryOptions(Options):
    title = "patterns"

    top: int = option(10, "patterns to show in the report; other outputs have them all", least=0)


@dataclass(frozen=True, kw_only=True)
class SiblingOptions(Options):
    """For trees."""

    title = "patterns"

    ordered: bool | None = option(
        None,
        "siblings keep their order (the default, except in JSON)",
        opposite=("--unordered", "siblings may come in any order"),
    )
