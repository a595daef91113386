"""`subdue summarize`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.analysis.summary.options import SummaryOptions
from subdue_dist.commands.outputs import GraphOutputs, add_graph
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    add_options(parser, SummaryOptions, ReadOptions)
    add_outputs(parser, table="pattern")


def run(job: Job, args: Namespace) -> None:
    top = given(args, SummaryOptions).top
    outputs = GraphOutputs(job, args)

    from subdue_dist.analysis.summary.graphs import run_summary

    outputs.write(run_summary(job, outputs.source, given(args, ReadOptions)), top=top)
