"""The options that every search for anomalies has."""

from dataclasses import dataclass
from typing import Any

from subdue_dist.common.options import Options, option


@dataclass(frozen=True, kw_only=True)
class AnomalyOptions(Options):
    title = "anomalies"

    normal: Any = option(
        None, "learn what is normal from this data, and judge the input against it", "FILE"
    )


@dataclass(frozen=True, kw_only=True)
class AnomalyListOptions(Options):
    title = "anomalies"

    top: int = option(10, "entries to show in the report; other outputs have them all", least=0)
