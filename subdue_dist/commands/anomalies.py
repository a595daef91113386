"""`subdue anomalies`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.analysis.anomalies.options import AnomalyListOptions, AnomalyOptions
from subdue_dist.commands.outputs import GraphOutputs, add_graph
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    add_options(parser, AnomalyOptions, AnomalyListOptions, ReadOptions)
    add_outputs(parser, table="place")


def run(job: Job, args: Namespace) -> None:
    top, normal = given(args, AnomalyListOptions).top, given(args, AnomalyOptions).normal
    outputs = GraphOutputs(job, args)

    from subdue_dist.analysis.anomalies.graphs import run_anomalies

    outputs.write(run_anomalies(job, outputs.source, normal, given(args, ReadOptions)), top=top)
