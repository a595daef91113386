"""`treemine summarize`: a few unlike patterns that describe the trees."""

from argparse import ArgumentParser, Namespace

from subdue_dist.analysis.summary.options import SiblingOptions, SummaryOptions
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from treemine.commands.outputs import TreeOutputs, add_inputs
from treemine.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser)
    add_options(parser, SummaryOptions, SiblingOptions, ReadOptions)
    add_outputs(parser, table="pattern")


def run(job: Job, args: Namespace) -> None:
    top, ordered = given(args, SummaryOptions).top, given(args, SiblingOptions).ordered
    outputs = TreeOutputs(job, args)

    from treemine.analysis.summary import run_summary

    outputs.write(run_summary(job, outputs.forest, ordered), top=top)
