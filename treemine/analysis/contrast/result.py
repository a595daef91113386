"""What `treemine contrast` gives back."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from subdue_dist.common.contrast import result
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern


@dataclass(frozen=True)
class Contrast(result.Contrast):
    """The subtrees that set classes of trees apart. Its examples are the forest's trees."""

    forest: Forest | None = field(default=None, repr=False, compare=False)

    def pattern_fields(self, pattern: Pattern) -> dict[str, Any]:
        names = "labels", "parents", "support", "root_support"
        return {name: getattr(pattern, name) for name in names}

    def of_forest(self, forest: Forest) -> Self:
        """The same result, whose patterns can find their occurrences."""
        locate = SubtreeMatcher(forest, self.options["match"], self.options["ordered"]).occurrences
        patterns = (replace(p, pattern=replace(p.pattern, locate=locate)) for p in self.patterns)
        return replace(self, patterns=tuple(patterns), forest=forest)
