"""`subdue grammar`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.describing import describe
from subdue_dist.commands.searching import add_search_arguments
from subdue_dist.common.mpi.job import Job
from subdue_dist.model.settings import GrammarOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_search_arguments(parser, GrammarOptions)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.discovery.hierarchy.grammar import Grammar

    describe(job, args, Grammar)
