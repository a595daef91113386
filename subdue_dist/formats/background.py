"""Background knowledge: substructures that the user gives."""

from dataclasses import dataclass
from typing import NamedTuple

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.files import is_path
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.options import Options
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import LARGEST_PATTERN, classic

PatternSource = GraphSource | Pattern | list[Pattern]


class Knowledge(NamedTuple):
    predefined: list[Pattern]
    primers: list[Pattern]

    def identity(self) -> dict[str, list[str]]:
        """For a checkpoint."""
        return {"ps": [*map(repr, self.predefined)], "prime": [*map(repr, self.primers)]}


@dataclass(frozen=True, kw_only=True)
class Background(Options):
    title = "background knowledge"

    ps: PatternSource | None = classic(
        "ps", None, "compress the graph by these predefined substructures before searching", "FILE"
    )
    prime: PatternSource | None = classic(
        "prime", None, "start the search from these substructures as well", "FILE"
    )

    def shared(self, job: Job, reading: ReadOptions) -> Knowledge:
        """Collective: the master reads it for all."""
        with job.phase("reading"):
            return job.ranks.broadcast(self._read(reading) if job.ranks.is_master else None)

    def _read(self, reading: ReadOptions) -> Knowledge:
        ps, prime = (
            [] if each is None else read_substructures(each, reading)
            for each in (self.ps, self.prime)
        )
        if not all(pattern.edges for pattern in prime):
            raise UsageError("prime: a substructure needs at least one edge")
        return Knowledge(ps, prime)


NO_BACKGROUND = Background()


def read_substructures(source: PatternSource, reading: ReadOptions) -> list[Pattern]:
    """The patterns of a source, each of which must be fit to be matched."""
    from subdue_dist.formats.load import read_patterns

    given = source if isinstance(source, list) else [source]
    patterns = [each for each in given if isinstance(each, Pattern)]
    if len(patterns) < len(given):
        patterns = read_patterns(source, reading)
    for number, pattern in enumerate(patterns, 1):
        if fault := pattern_fault(pattern):
            cause = f"substructure {number} {fault}"
            raise (InputError(cause, source) if is_path(source) else UsageError(cause))
    return read_patterns(patterns, reading) if reading.earlier.unlabelled else patterns


def pattern_fault(pattern: Pattern) -> str | None:
    if not 0 < len(pattern.vertices) <= LARGEST_PATTERN:
        return f"has {len(pattern.vertices)} vertices, and must have 1 to {LARGEST_PATTERN}"
    if not all(end in range(len(pattern.vertices)) for edge in pattern.edges for end in edge[:2]):
        return "has an edge to a vertex that it lacks"
    return None if pattern.is_connected() else "is not connected"
