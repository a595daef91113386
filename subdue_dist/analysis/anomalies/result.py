"""What the anomalies of graphs and of trees have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from subdue_dist.analysis.anomalies.findings import Counts, Kind
from subdue_dist.common.io.json_file import LongList
from subdue_dist.common.results.result import Result

PlainEdge = tuple[int, int, str, bool]
"""Its source, its target, its label, and whether it is directed."""


class Branch(NamedTuple):
    """An edge and its far end, as seen from a vertex."""

    label: str
    direction: str
    """`out`, `in` or `none`."""
    far: str


class Shape(NamedTuple):
    """A pattern, or a match of one. Then None is absent, and what is added comes last."""

    labels: tuple[str | None, ...]
    edges: tuple[PlainEdge | None, ...]

    def branch(self, near: int, index: int) -> Branch | None:
        """An edge as seen from one of its ends. None if there is no such edge at that vertex."""
        edge = self.edges[index] if index < len(self.edges) else None
        if edge is None or near not in edge[:2]:
            return None
        source, target, label, directed = edge
        direction = "none" if not directed else "out" if source == near else "in"
        return Branch(label, direction, self.labels[source + target - near] or "")

    def has_branch(self, near: int, branch: Branch | None) -> bool:
        return any(self.branch(near, index) == branch for index in range(len(self.edges)))


class Deviation(NamedTuple):
    """One rare edit. Vertices and edges are numbered as in the match."""

    kind: Kind
    near: int
    far: int
    edge: int
    usual: Branch | None
    found: Branch | None
    counts: Counts


@dataclass(frozen=True, eq=False, repr=False)
class NormalPattern:
    shape: Shape
    count: int
    """Its exact instances in the normal data."""

    def __repr__(self) -> str:
        return f"<{self}: {self.count:,} instances>"

    def shape_fields(self) -> dict[str, Any]:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class Anomaly:
    """One place that nearly matches a normal pattern."""

    score: float
    """In bits."""
    pattern: int
    group: int
    """Places with the same deviation have one number, and follow each other."""
    deviations: tuple[Deviation, ...]
    """The rarest first."""
    positions: tuple[int | None, ...]
    """In the input, of the match's vertices."""
    shape: Shape
    normal: Shape

    @property
    def text(self) -> str:
        return " ".join(sentence([self], index, 1) for index in range(len(self.deviations)))

    @property
    def edits(self) -> list[dict[str, Any]]:
        """All that turns the pattern into the match, with any ordinary variation."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{self.score:.1f} bits: {self.text}>"

    def place_fields(self) -> dict[str, Any]:
        raise NotImplementedError

    def place_cells(self) -> tuple[Any, Any]:
        """The example or tree, and the id of the vertex at which the rarest deviation is."""
        raise NotImplementedError

    def name(self, deviation: Deviation) -> str:
        """What the input calls the place."""
        raise NotImplementedError

    def subject(self, deviation: Deviation) -> str:
        """What the places that it is compared with are."""
        raise NotImplementedError

    def spelled(self, branch: Branch) -> str:
        raise NotImplementedError

    def to_fields(self) -> dict[str, Any]:
        deviations = [
            {"kind": kind, "near": near, "far": far, "edge": edge, **counts._asdict()}
            for kind, near, far, edge, _, _, counts in self.deviations
        ]
        numbers = {"score": self.score, "pattern": self.pattern, "group": self.group}
        details = {"edits": self.edits, "deviations": deviations, "text": self.text}
        return numbers | self.place_fields() | details


def sentence(group: Sequence[Anomaly], index: int, most_named: int) -> str:
    """One deviation of some places that share it: what is usual, and what these have."""
    first, is_one = group[0], len(group) == 1
    kind, _, _, _, usual, found, counts = deviation = first.deviations[index]
    names = [each.name(each.deviations[index]) for each in group[:most_named]]
    names += [f"{len(group) - most_named:,} more"] * (len(group) > most_named)
    who = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    has = "has" if is_one else "have"
    if usual is None:
        norm, own = f"no {first.spelled(found)}" if found else "", f"{has} it"
        if first.normal.has_branch(deviation.near, found):
            norm, own = norm.replace("no", "no further", 1), f"{has} one"
    elif found is None:
        norm, own = first.spelled(usual), "lacks it" if is_one else "lack it"
        if first.shape.labels[deviation.far] is not None:
            norm += " within the pattern"
    else:
        norm, own = first.spelled(usual), f"{has} {first.spelled(found)} instead"
    others = counts.alike - counts.same
    rest = f" ({others:,} more {'has' if others == 1 else 'have'} something else as rare)"
    share = f"{counts.usual:,} of {counts.total:,} {first.subject(deviation)}"
    return f"{share} have {norm}; {who} {own}{rest * (others > 0 and kind != 'missing')}."


Own = TypeVar("Own", bound=Anomaly)


@dataclass(frozen=True, eq=False, repr=False)
class Anomalies(Result, Generic[Own]):
    kind = "anomalies"
    place_columns: ClassVar[tuple[str, str]]

    patterns: Sequence[NormalPattern]
    anomalies: Sequence[Own]
    """The most surprising first."""
    has_normal: bool
    """Whether the patterns and the counts are those of other data."""
    stopped: str | None

    def __init_subclass__(cls) -> None:
        counts = "usual", "same", "total"
        cls.columns = ("entry", "score", "kind", *cls.place_columns, "pattern", *counts, "text")

    def __repr__(self) -> str:
        return f"<Anomalies: {len(self.anomalies):,} from {len(self.patterns):,} normal patterns>"

    def groups(self) -> list[list[Own]]:
        """The entries of the report: places with the same deviation."""
        return [list(group) for _, group in groupby(self.anomalies, lambda each: each.group)]

    def rows(self) -> list[dict[str, Any]]:
        """A row for each place. Entries and patterns are numbered from 1, as in the report."""
        rows = []
        for each in self.anomalies:
            kind, counts = each.deviations[0].kind, each.deviations[0].counts
            cells = each.group + 1, each.score, kind, *each.place_cells(), each.pattern + 1
            reason = counts.usual, counts.same, counts.total, each.text
            rows.append(dict(zip(self.columns, (*cells, *reason), strict=True)))
        return rows

    def to_fields(self) -> dict[str, Any]:
        return self.header() | {
            "has_normal": self.has_normal,
            "count": len(self.anomalies),
            "entries": self.anomalies[-1].group + 1 if self.anomalies else 0,
            "patterns": [each.shape_fields() | {"count": each.count} for each in self.patterns],
            "anomalies": LongList(each.to_fields() for each in self.anomalies),
        }
