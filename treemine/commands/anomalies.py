"""`treemine anomalies`: the places that nearly match a normal pattern."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from subdue_dist.analysis.anomalies.options import AnomalyListOptions, AnomalyOptions
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from treemine import formats
from treemine.commands.outputs import TreeOutputs, add_inputs
from treemine.formats.options import ReadOptions, TypedReadOptions

if TYPE_CHECKING:
    from treemine.analysis.anomalies import Forests


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser)
    add_options(parser, AnomalyOptions, AnomalyListOptions, TypedReadOptions)
    add_outputs(parser, table="place")


def run(job: Job, args: Namespace) -> None:
    top, normal = given(args, AnomalyListOptions).top, given(args, AnomalyOptions).normal
    outputs = TreeOutputs(job, args)

    def read() -> "Forests":
        reading = given(args, ReadOptions)
        return outputs.forest(), normal and formats.load_forest(normal, reading, job.note)

    from treemine.analysis.anomalies import run_anomalies

    outputs.write(run_anomalies(job, read), top=top)
