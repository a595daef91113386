"""The base of every result that a command reports."""

from collections.abc import Mapping
from typing import Any, ClassVar

from subdue_dist.common.notebook import Drawn

FORMAT = 1
"""The version of the JSON layout."""

Fields = Mapping[str, Any]
"""A result or a part of one, as JSON has it. A long list may be an iterator."""


class Result(Drawn):
    """A subclass has `stopped`: why its run was cut short, or None. It may have `example_names`.

    It also has `rows()`: a list of dictionaries, for a table.
    """

    kind: ClassVar[str]
    """The name of its module in `report/kinds/`."""
    columns: ClassVar[tuple[str, ...]] = ()
    """The keys of its rows, for the header of a table that has no row."""

    def header(self) -> dict[str, Any]:
        """The fields with which `to_fields` begins."""
        own = vars(self)
        names = {"example_names": list(own["example_names"])} if own.get("example_names") else {}
        return {"format": FORMAT, "kind": self.kind, "stopped": own["stopped"], **names}

    def to_fields(self) -> dict[str, Any]:
        raise NotImplementedError
