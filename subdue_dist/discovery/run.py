"""Discovery from start to end, as every rank runs it: read, partition, search."""

from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.distributed.checkpoint import SearchCheckpoint
from subdue_dist.discovery.distributed.protocol import run_iteration
from subdue_dist.discovery.scoring.measure import with_measure
from subdue_dist.distribution.loading import load_input
from subdue_dist.formats import GraphSource, ReadOptions
from subdue_dist.formats.background import NO_BACKGROUND, Background
from subdue_dist.model.result import Discovery
from subdue_dist.model.settings import Settings


def run_discovery(
    job: Job,
    source: GraphSource | None,
    reading: ReadOptions,
    settings: Settings,
    background: Background = NO_BACKGROUND,
    counts_only: bool = False,
) -> Discovery:
    """Only the master needs the `source`, and only its result holds the instances.

    With `counts_only`, it need not say which vertices they have.
    """
    if (
        settings.extended
        or settings.iterations != 1
        or settings.compress
        or background.ps is not None
    ):
        from subdue_dist.discovery.hierarchy.levels import run_hierarchy

        return run_hierarchy(job, source, reading, settings, background)
    with job.phase("reading"):
        loaded = load_input(
            job, source, reading, keep_shards=settings.parts is None, in_slices=True
        )
        knowledge = background.shared(job, loaded.pattern_reading(reading))
        checkpoint = SearchCheckpoint(
            job, vars(settings) | knowledge.identity(), loaded.fingerprint
        )
        part = loaded.part(settings)
        names = loaded.example_names
        del loaded
        settings = with_measure(settings, part.catalogue.positive)
    iteration = run_iteration(
        job, part, settings, checkpoint, knowledge.primers, counts_only=counts_only
    )
    return Discovery((iteration,), settings, job.stopped, example_names=names)
