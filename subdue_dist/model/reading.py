"""How an input was read, so that others can be read in the same way."""

from typing import Any, NamedTuple, Self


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
    unused_vertex_attributes: tuple[str, ...] = ()
    unused_edge_attributes: tuple[str, ...] = ()
    unlabelled: tuple[str, ...] = ()
    """`vertex` and `edge`, where the user asked for no labels."""
    edges_directed: bool | None = None
    """Whether the edges came out directed, if all came out alike."""

    def attributes(self, kind: str) -> tuple[tuple[str, ...] | None, tuple[str, ...]]:
        """The used and the unused attributes of a `vertex` or an `edge`."""
        return getattr(self, f"{kind}_attributes"), getattr(self, f"unused_{kind}_attributes")

    def completed(self, later: Self) -> Self:
        """With the choices that arose only in a later input."""
        fields = self._asdict()
        for name, theirs in later._asdict().items():
            ours = fields[name]
            if ours is None:
                fields[name] = theirs
            elif name.startswith("unused") or _is_within(ours, theirs):
                fields[name] = tuple(sorted({*ours, *theirs}))
        return type(self)(**fields)

    def extends(self, other: Self) -> bool:
        """Whether its labels take in more attributes than those of the other."""
        return _is_within(other.vertex_attributes, self.vertex_attributes) or _is_within(
            other.edge_attributes, self.edge_attributes
        )

    def to_fields(self) -> dict[str, Any]:
        return self._asdict()

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        """Raises TypeError or ValueError if the fields are not those of a reading."""
        single = {"format": str, "directed": bool, "edges_directed": bool, "tables": dict}
        values = dict(fields)
        for name, value in values.items():
            if value is None and cls._field_defaults.get(name) is None:
                continue
            if name not in single and isinstance(value, list | tuple):
                values[name] = tuple(map(str, value))
            elif not isinstance(value, single.get(name, ())):
                raise ValueError(f"the reading's {name} has the wrong type")
        return cls(**values)


def _is_within(some: Any, more: Any) -> bool:
    return isinstance(some, tuple) and isinstance(more, tuple) and set(some) < set(more)
