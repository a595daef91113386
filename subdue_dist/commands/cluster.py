"""`subdue cluster`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.describing import add_describing_arguments, describe
from subdue_dist.common.mpi.job import Job


def add_arguments(parser: ArgumentParser) -> None:
    add_describing_arguments(parser)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.discovery.hierarchy.clustering import Clustering
    from subdue_dist.report.descriptions import clustering_lines

    describe(job, args, Clustering, clustering_lines)
