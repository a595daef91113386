"""`subdue classify`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.outputs import GraphOutputs, add_graph
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    text = "the file that `subdue learn --out` saved, or substructures that mark a positive example"
    parser.add_argument("classifier", help=text)
    add_graph(parser)
    add_options(parser, ReadOptions)
    add_outputs(parser, table="example")


def run(job: Job, args: Namespace) -> None:
    outputs = GraphOutputs(job, args)

    from subdue_dist.analysis.classifiers.deciding import run_classification

    reading = given(args, ReadOptions)
    outputs.write(run_classification(job, args.classifier, outputs.source, reading))
