"""Set cover: accuracy in telling positive examples from negative ones."""

from typing import Any

from subdue_dist.model.measures.definition import CoverageMeasure


class SetCover(CoverageMeasure):
    name = "setcover"
    meaning = (
        "the share of examples that it gets right, by being in the positive ones and "
        "not in the negative ones. 1 is perfect."
    )

    def score(self, counts: Any, totals: Any) -> Any:
        return (counts[..., 0] + totals[1] - counts[..., 1]) / max(totals.sum(), 1)
