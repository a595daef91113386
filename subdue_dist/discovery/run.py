"""Discovery from start to end, as every rank runs it: read, partition, search."""

from os import PathLike
from pathlib import Path

from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.distributed.checkpoint import Logbook
from subdue_dist.discovery.distributed.partition import spread
from subdue_dist.discovery.distributed.protocol import Search, with_measure
from subdue_dist.discovery.scoring.measure import named_measure
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.background import NO_BACKGROUND, Background, Knowledge
from subdue_dist.formats.detect import holds_shards
from subdue_dist.formats.shards import Shards
from subdue_dist.model.part import Part
from subdue_dist.model.result import Discovery
from subdue_dist.model.settings import Settings


def run_discovery(
    job: Job,
    source: GraphSource | None,
    reading: ReadOptions,
    settings: Settings,
    background: Background = NO_BACKGROUND,
) -> Discovery:
    """Only the master needs the `source`, and only its result holds the instances."""
    knowledge = background.shared(job, reading)
    if settings.extended or settings.iterations != 1 or settings.compress or knowledge.predefined:
        from subdue_dist.discovery.hierarchy.levels import run_hierarchy

        return run_hierarchy(job, source, reading, settings, knowledge)
    with job.phase("reading"):
        part, logbook = _own_part(job, source, reading, settings, knowledge)
        settings = with_measure(settings, part.catalogue.positive)
        search = Search(job, part, named_measure(settings.eval, part.catalogue))
    return Discovery((search.run(settings, logbook, knowledge.primers),), settings, job.stopped)


def _own_part(
    job: Job,
    source: GraphSource | None,
    reading: ReadOptions,
    settings: Settings,
    knowledge: Knowledge,
) -> tuple[Part, Logbook]:
    ranks, options = job.ranks, vars(settings) | knowledge.identity()
    if shards := stored_shards(job, source, reading, settings):
        logbook = Logbook(job, options, lambda: shards.digest)
        return shards.part(ranks.rank, ranks.size), logbook
    graph = load_graph(source, reading, job.note) if ranks.is_master else None
    logbook = Logbook(job, options, graph.fingerprint if graph else None)
    return spread(ranks, graph, settings), logbook


def stored_shards(
    job: Job, source: GraphSource | None, reading: ReadOptions, settings: Settings
) -> Shards | None:
    """The master's source, if each rank can read its own part of it."""
    is_stored = isinstance(source, str | PathLike) and holds_shards(source)
    # An option that changes the graph, or its parts, needs all of it in one place.
    as_stored = is_stored and reading == ReadOptions() and settings.parts is None
    folder = job.ranks.broadcast(source if as_stored else None)
    return Shards(Path(folder)) if folder else None
