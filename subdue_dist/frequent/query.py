"""What the user asks for, checked before anything is read."""

from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mining.options import Keep, ListingOptions
from subdue_dist.common.mining.output import style_by_name
from subdue_dist.common.options import Options, option
from subdue_dist.model.settings import classic

KEEP: tuple[Keep, ...] = get_args(Keep)
Support = Literal["images", "examples"]
Style = Literal["jsonl", "csv", "gspan"]
_SUFFIXES: dict[str, Style] = {".csv": "csv", ".gspan": "gspan", ".lg": "gspan", ".data": "gspan"}


@dataclass(frozen=True, kw_only=True)
class Query(ListingOptions):
    keep: Keep = "frequent"
    support: Support | None = option(
        None,
        "examples counts the examples that hold a subgraph; images, the default for a single "
        "graph, counts the different vertices that play its rarest vertex",
    )
    minsize: int = classic("minsize", 1, "report subgraphs of N vertices or more", least=1)
    maxsize: int | None = classic(
        "maxsize", None, "report subgraphs of N vertices or fewer", least=1
    )
    max_edges: int | None = option(None, "report subgraphs of N edges or fewer", least=1)
    max_occurrences: int = option(1000, "list at most N occurrences in each example", least=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.maxsize is not None and self.minsize > self.maxsize:
            raise UsageError(f"minsize {self.minsize} is more than maxsize {self.maxsize}")
        if self.max_edges is not None and self.minsize > self.max_edges + 1:
            raise UsageError(
                f"minsize {self.minsize} takes {self.minsize - 1} edges, "
                f"more than max-edges {self.max_edges}"
            )

    def with_support(self, examples: int) -> Self:
        """A threshold of 1 asks for every subgraph, which needs no images to be counted."""
        by_images = examples == 1 and str(self.min_support).strip() != "1"
        return replace(self, support=self.support or ("images" if by_images else "examples"))


@dataclass(frozen=True, kw_only=True)
class OutOptions(Options):
    title = "output"

    out: str | None = option(
        None,
        "write every subgraph: CSV for .csv, gSpan's format for .gspan, .lg and .data, else JSON "
        "Lines; - is standard output",
        "FILE",
    )
    out_format: Style | None = option(None, "the format of --out, whatever its name")

    def style(self, query: Query) -> Style | None:
        if self.out is None:
            return None
        style = self.out_format or style_by_name(self.out, _SUFFIXES, "jsonl")
        if style == "gspan" and query.occurrences:
            raise UsageError("gSpan's format has no place for --occurrences: use .jsonl")
        return style
