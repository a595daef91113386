"""What `subdue contrast` gives back."""

from typing import Any

from subdue_dist.common.contrast import result
from subdue_dist.model.pattern import Pattern


class Contrast(result.Contrast):
    """The subgraphs that set classes of examples apart."""

    def pattern_fields(self, pattern: Pattern) -> dict[str, Any]:
        return pattern.to_fields()

    def more_cells(self, pattern: Pattern) -> dict[str, Any]:
        return pattern.smarts_field()
