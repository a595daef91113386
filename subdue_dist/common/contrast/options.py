"""The options of `contrast` that both programs have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.options import Options, option

TOP = 12


@dataclass(frozen=True, kw_only=True)
class ClassOptions(Options):
    title = "classes"

    classes: Any = option(
        None,
        "a CSV table of ids and classes; in Python also a dictionary, or a list of classes",
        "TABLE.csv",
    )
    class_from_id: str | None = option(
        None,
        "the class is what this regular expression, or its first group, finds in an id, as in "
        "'reviews|email' or '^[a-z]+'",
        "REGEX",
    )
    between: str | Sequence[str | int] | None = option(
        None, "compare only these classes, and leave out the others", "A,B"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.classes is not None and self.class_from_id is not None:
            raise UsageError("give classes or class-from-id, not both")
        try:
            re.compile(self.class_from_id or "")
        except (re.error, TypeError) as fault:
            raise UsageError(f"class-from-id is not a regular expression: {fault}") from None


@dataclass(frozen=True, kw_only=True)
class ContrastOptions(Options):
    title = "patterns"

    positive: str | int | None = option(None, "list only patterns that mark this class", "CLASS")
    alpha: float = option(0.05, "the highest chance that any listed pattern is false", "X")
    all: bool = option(False, "give every significant pattern, in place of the short list")
    top: int = option(TOP, "patterns to show in the report; files have them all", least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.alpha, Real) and 0 < float(self.alpha) < 1):
            raise UsageError(f"alpha must be a number between 0 and 1, not {self.alpha!r}")
