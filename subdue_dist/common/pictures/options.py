"""The options of `draw`, in both programs."""

from dataclasses import dataclass

from subdue_dist.common.errors import UsageError
from subdue_dist.common.options import Options, option
from subdue_dist.common.pictures.limits import FORMATS, MOST_PANELS, PANELS


@dataclass(frozen=True, kw_only=True)
class PictureOptions(Options):
    title = "output"

    to: str | None = option(
        None, "the picture's format; by default from the output's name", choices=FORMATS
    )
    top: int = option(PANELS, "the most patterns, examples or trees to draw", least=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.top > MOST_PANELS:
            raise UsageError(f"top must be from 1 to {MOST_PANELS} for a picture, not {self.top}")
