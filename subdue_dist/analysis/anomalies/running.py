"""The search for anomalies. Every rank holds the input, and they share the patterns."""

from collections.abc import Iterable
from typing import NamedTuple

from subdue_dist.analysis.anomalies.additions import additions
from subdue_dist.analysis.anomalies.changes import Changes
from subdue_dist.analysis.anomalies.data import Data
from subdue_dist.analysis.anomalies.describing import described, shape_of
from subdue_dist.analysis.anomalies.matches import matches
from subdue_dist.analysis.anomalies.normal import normal_patterns
from subdue_dist.analysis.anomalies.ranking import places
from subdue_dist.analysis.anomalies.rarity import least_score
from subdue_dist.analysis.anomalies.result import Anomaly, NormalPattern
from subdue_dist.common.mpi.job import Job
from subdue_dist.isomorphism.edge_disjoint import Instances


class Judged(NamedTuple):
    patterns: list[NormalPattern]
    anomalies: list[Anomaly]


def judge(job: Job, data: Data, summary: Iterable[Instances]) -> Judged:
    """Collective. The `summary` is of the normal data. Only the master gets the result."""
    ranks, own = job.ranks, []
    # A summary that the time limit cut short is still put to use.
    should_stop = job.writing_limit() if job.stopped == "time limit" else job.stop_reason
    with job.phase("searching"):
        normals = normal_patterns(data, summary, should_stop) if ranks.is_master else []
        normals = ranks.broadcast(normals)
        for index in range(ranks.rank, len(normals), ranks.size):
            job.progress("Comparing with the normal patterns", index, len(normals))
            if (found := matches(data, normals[index], should_stop)) is not None:
                changes = Changes(data, normals[index], found)
                findings = [*changes.findings(), *additions(data, normals[index], found)]
                own.append((index, changes.instances, findings))
        job.share_stop()
        shares = ranks.allgather(own)
        if not ranks.is_master:
            return Judged([], [])
        done = sorted((each for share in shares for each in share), key=lambda each: each[0])
        normals = [normals[index] for index, _, _ in done]
        counts = [count for _, count, _ in done]
        numbered = ((at, finding) for at, each in enumerate(done) for finding in each[2])
        ranked = places(data, normals, numbered, least_score(max(counts, default=0)))
        patterns = [
            NormalPattern(shape_of(data, each), count)
            for each, count in zip(normals, counts, strict=True)
        ]
        return Judged(patterns, described(data, normals, patterns, ranked))
