"""How an input was read, so that others can be read in the same way."""

from typing import Any, NamedTuple


class Reading(NamedTuple):
    """The choices that turned an input into labels. None stands for one that did not arise."""

    format: str | None = None
    directed: bool | None = None
    """What the user asked for."""
    vertex_attributes: tuple[str, ...] | None = None
    edge_attributes: tuple[str, ...] | None = None
    """The attributes that make up a label, in a format that has attributes."""
    tables: dict[str, Any] | None = None
    """What a reader of tables chose, such as columns, keys and bins, as JSON can hold it."""
