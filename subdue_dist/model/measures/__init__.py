"""The registry of measures: all that `--eval` can name."""

from subdue_dist.model.measures.definition import CoverageMeasure, LengthMeasure
from subdue_dist.model.measures.mdl import Mdl
from subdue_dist.model.measures.set_cover import SetCover
from subdue_dist.model.measures.size import Size

MEASURES: dict[str, LengthMeasure | CoverageMeasure] = {}
LENGTH_MEASURES: dict[str, LengthMeasure] = {}
"""Those that value compression, as `mdl`, `cluster` and `grammar` need."""


def register(measure: LengthMeasure | CoverageMeasure) -> None:
    MEASURES[measure.name] = measure
    if isinstance(measure, LengthMeasure):
        LENGTH_MEASURES[measure.name] = measure


register(Mdl())
register(Size())
register(SetCover())
