"""What the anomalies of graphs and of trees have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from subdue_dist.analysis.anomalies.findings import Counts, Kind
from subdue_dist.common.io.json_file import LongList
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.results.result import Result
from subdue_dist.common.results.wording import listed

_MOST_NAMED = 4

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
    labelled: int
    """All the vertices of the normal data that are labelled as the `near` one should be."""
    like_found: int
    """All the edges of the input that are of the `found` one's type."""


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
    """How surprising it is, in bits."""
    pattern: int
    """The index of its normal pattern."""
    group: int
    """Places with the same deviation have one number, and follow each other."""
    deviations: tuple[Deviation, ...]
    """The rarest first."""
    positions: tuple[int | None, ...]
    """In the input, of the match's vertices."""
    shape: Shape
    normal: Shape
    has_normal: bool
    """Whether the counts are those of other data."""

    edges_word: ClassVar[str]
    """What a sentence calls the input's edges."""

    @property
    def text(self) -> str:
        return " ".join(sentences([self]))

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

    def spelled(self, branch: Branch, determiner: str = "") -> str:
        """Such as `a child B`, or with the determiner `no`, `no child B`."""
        raise NotImplementedError

    def to_fields(self) -> dict[str, Any]:
        deviations = [
            dict(zip(("kind", "near", "far", "edge"), each, strict=False)) | each.counts._asdict()
            for each in self.deviations
        ]
        numbers = {"score": self.score, "pattern": self.pattern, "group": self.group}
        said = sentences([self])
        words = {"text": " ".join(said), "sentences": said}
        details = {"edits": self.edits, "deviations": deviations}
        return numbers | self.place_fields() | details | words


def sentences(group: Sequence[Anomaly]) -> list[str]:
    """One for each deviation of some places that share them, and one for several that are alike."""
    first = group[0]
    alike: dict[object, list[int]] = {}
    for index, each in enumerate(first.deviations):
        key = first.normal.labels[each.near], each.usual, each.found, each.counts
        alike.setdefault(key, []).append(index)
    return [_sentence(group, indices) for indices in alike.values()]


def _sentence(group: Sequence[Anomaly], indices: Sequence[int]) -> str:
    """What is usual and among which places, what these have, and how common that is elsewhere."""
    first, deviation = group[0], group[0].deviations[indices[0]]
    counts = deviation.counts
    names = [*dict.fromkeys(each.name(each.deviations[at]) for each in group for at in indices)]
    norm, own = _contrast(first, deviation, len(names) == 1)
    share = f"{counts.usual:,} of {counts.total:,} {first.subject(deviation)}"
    if counts.total != deviation.labelled:
        share += f" in places like pattern {first.pattern + 1}"
    if first.has_normal:
        share = f"In the normal data, {share}"
    elif (others := counts.same - len(names)) > 0:
        own += f", as {'does' if others == 1 else 'do'} {counted(others, 'other')}"
    text = f"{share} have {norm}; {listed(names, _MOST_NAMED)} {own}."
    if deviation.like_found > max(counts.same, len(names)) and not _is_further(first, deviation):
        text += f" The whole input has {deviation.like_found:,} such {first.edges_word}."
    return text


def _contrast(anomaly: Anomaly, deviation: Deviation, is_one: bool) -> tuple[str, str]:
    """What the normal places have, and what the deviating ones do."""
    usual, found, has = deviation.usual, deviation.found, "has" if is_one else "have"
    if usual and found:
        return anomaly.spelled(usual), f"{has} {anomaly.spelled(found)} instead"
    if found:
        no = "no further" if _is_further(anomaly, deviation) else "no"
        return anomaly.spelled(found, no), f"{has} one"
    assert usual is not None
    within = " in the same instance" * (anomaly.shape.labels[deviation.far] is not None)
    return anomaly.spelled(usual) + within, "lacks it" if is_one else "lack it"


def _is_further(anomaly: Anomaly, deviation: Deviation) -> bool:
    """Whether it adds one more of what the pattern has there."""
    return not deviation.usual and anomaly.normal.has_branch(deviation.near, deviation.found)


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
