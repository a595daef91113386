"""The search for anomalies. Every rank holds the input, and they share the patterns."""

from collections.abc import Collection

from subdue_dist.analysis.anomalies.additions import additions
from subdue_dist.analysis.anomalies.changes import Changes
from subdue_dist.analysis.anomalies.data import Data
from subdue_dist.analysis.anomalies.describing import described
from subdue_dist.analysis.anomalies.matches import matches
from subdue_dist.analysis.anomalies.normal import normal_patterns
from subdue_dist.analysis.anomalies.ranking import places
from subdue_dist.analysis.anomalies.rarity import fewest_instances, least_score
from subdue_dist.analysis.anomalies.result import Anomaly, NormalPattern, Shape
from subdue_dist.analysis.summary.choosing import choose
from subdue_dist.common.mpi.job import Job
from subdue_dist.isomorphism.edge_disjoint import Instances
from subdue_dist.model.typed_graph import LabelledGraph, TypedGraph


def find_anomalies(
    job: Job, judged: LabelledGraph, normal: LabelledGraph | None, item_labels: Collection[str] = ()
) -> tuple[list[NormalPattern], list[Anomaly]]:
    """Collective. Only the master gets the result."""
    with job.phase("searching"):
        data = Data(judged, normal, item_labels)
        cover = choose(job, TypedGraph(normal) if normal else data)
        return _compare(job, data, [chosen.instances for chosen in cover.patterns])


def _compare(
    job: Job, data: Data, summary: list[Instances]
) -> tuple[list[NormalPattern], list[Anomaly]]:
    ranks, own = job.ranks, []
    # A summary that the time limit cut short is still put to use.
    should_stop = job.writing_limit() if job.stopped == "time limit" else job.stop_reason
    normals = normal_patterns(data, summary, should_stop) if ranks.is_master else []
    normals = ranks.broadcast(normals)
    fewest = fewest_instances(max((len(each.edges) for each in summary), default=0))
    for index in range(ranks.rank, len(normals), ranks.size):
        job.progress("Comparing with the normal patterns", index, len(normals))
        if (found := matches(data, normals[index], should_stop, fewest)) is not None:
            changes = Changes(data, normals[index], found)
            findings = [*changes.findings(), *additions(data, normals[index], found)]
            own.append((index, changes.instances, findings))
    job.share_stop()
    shares = ranks.gather(own)
    if not ranks.is_master:
        return [], []
    done = sorted((each for share in shares for each in share), key=lambda each: each[0])
    normals = [normals[index] for index, _, _ in done]
    counts = [count for _, count, _ in done]
    numbered = ((at, finding) for at, each in enumerate(done) for finding in each[2])
    ranked = places(data, normals, numbered, least_score(max(counts, default=0)))
    patterns = [
        NormalPattern(Shape(*each.pattern.numbered), count)
        for each, count in zip(normals, counts, strict=True)
    ]
    return patterns, described(data, normals, patterns, ranked)
