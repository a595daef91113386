"""`subdue cluster`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.describing import describe
from subdue_dist.commands.searching import add_search_arguments
from subdue_dist.common.mpi.job import Job
from subdue_dist.model.settings import ClusterOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_search_arguments(parser, ClusterOptions)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.discovery.hierarchy.clustering import Clustering

    describe(job, args, Clustering)
