"""The options that say what a report or a picture shows."""

from dataclasses import dataclass

from subdue_dist.common.errors import UsageError
from subdue_dist.common.options import Options, option
from subdue_dist.common.pictures.options import PictureOptions
from subdue_dist.formats.options import ReadOptions


@dataclass(frozen=True, kw_only=True)
class DrawOptions(PictureOptions, ReadOptions):
    title = "output"

    example: int | None = option(None, "draw only this example, counted from 1")
    example_name: str | None = option(None, "draw only the example with this name", "NAME")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.example is not None and self.example_name is not None:
            raise UsageError("give --example or --example-name, not both")


@dataclass(frozen=True, kw_only=True)
class InstanceListOptions(Options):
    title = "output"

    top: int | None = option(
        None, "the instances that the report lists (default: 1000, or 20 beside --json)", least=0
    )

    def most(self, is_saved: bool) -> int:
        return self.top if self.top is not None else 20 if is_saved else 1000
