"""Where a listing of subgraphs saves its tasks."""

from dataclasses import asdict

from subdue_dist.common.errors import InputError
from subdue_dist.common.mining.stages import Stages
from subdue_dist.common.mpi.checkpoint import Checkpoint, fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.frequent.lines import names_in_lines
from subdue_dist.frequent.query import Query, Style
from subdue_dist.model.graph import Graph


def listing_checkpoint(job: Job, graph: Graph, query: Query, style: Style | None) -> Checkpoint:
    if not job.saves_checkpoint:
        return job.checkpoint({})
    edges = graph.source, graph.target, graph.edge_label, graph.directed
    vertices = graph.vertex_label, graph.example_start, repr(graph.ids.tolist())
    source = fingerprint(graph.labels, *vertices, *edges)
    identity = asdict(query) | {"output": style, "input": source}
    # The first release's checkpoints count examples, and do not say so.
    if query.support == "examples":
        del identity["support"]
    stages = Stages(job.checkpoint(identity))
    # Saved lines hold the names. They are no part of the identity, as those checkpoints lack them.
    names = fingerprint(style and names_in_lines(graph))
    if stages["names"].load() not in (None, names):
        cause = "the checkpoint belongs to a run that differs in: the names of the examples"
        raise InputError(f"{cause}. Remove it, or name another", job.execution.checkpoint)
    stages["names"].save(names)
    return stages["tasks"]
