"""`treemine stats`: the measures of a forest."""

from argparse import ArgumentParser, Namespace

from subdue_dist.common.mpi.job import Job
from treemine.commands import common
from treemine.commands.reading import add_reading_arguments

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    common.add_inputs(parser)
    add_reading_arguments(parser)


def run(job: Job, args: Namespace) -> None:
    from treemine.model.statistics import measure
    from treemine.report.text import statistics_text

    print(statistics_text(measure(common.read_forest(job, args))))
