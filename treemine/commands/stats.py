"""`treemine stats`: the measures of a forest."""

from argparse import ArgumentParser, Namespace

from subdue_dist.common.cli.flags import add_options
from subdue_dist.common.mpi.job import Job
from treemine.commands.outputs import TreeOutputs, add_inputs
from treemine.formats.options import ReadOptions

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser)
    add_options(parser, ReadOptions)


def run(job: Job, args: Namespace) -> None:
    from treemine.model.statistics import measure
    from treemine.report.text import statistics_text

    print(statistics_text(measure(TreeOutputs(job, args).forest())))
