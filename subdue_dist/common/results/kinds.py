"""The registry that gives each kind of result its text report, its page and its figure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from types import ModuleType
from typing import TYPE_CHECKING, Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.results.result import Fields, Result

if TYPE_CHECKING:
    from subdue_dist.common.pictures.report import Report


@dataclass(frozen=True)
class Kinds:
    """One program's kinds of result."""

    package: ModuleType
    """Has a module for each kind, with two functions.

    `text(result)` yields the lines of the report. `page(document, data)` makes a `Report`, whose
    `figure` is what `draw` shows. It gets the JSON fields, so that a saved result serves as well
    as a new one, and the graph or forest that was searched, or None if that is not at hand.
    """
    describe_input: Callable[["Report", Fields, Any], "Report"]
    """Adds what every page says about the input."""

    def __contains__(self, kind: object) -> bool:
        return kind in self.package.__all__

    def text(self, result: Result, **details: Any) -> Iterable[str]:
        return self._module(result.kind).text(result, **details)

    def page(self, document: Fields, data: Any = None) -> "Report":
        report = self._module(document["kind"]).page(document, data)
        report = replace(report, stopped=document.get("stopped") or report.stopped)
        return self.describe_input(report, document, data)

    def _module(self, kind: str) -> Any:
        if kind not in self:
            known = ", ".join(self.package.__all__)
            raise UsageError(f"this program has no result of the kind {kind!r}; it has {known}")
        return getattr(self.package, kind)
