"""`subdue learn`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.analysis.classifiers.options import LearnSettings
from subdue_dist.commands.outputs import GraphOutputs
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="examples with classes, or marked XP and XN")
    add_options(parser, LearnSettings, ReadOptions)
    group = add_outputs(parser)
    group.add_argument("--out", metavar="FILE", help="save the classifier, for `subdue classify`")


def run(job: Job, args: Namespace) -> None:
    settings = given(args, LearnSettings)
    outputs = GraphOutputs(job, args)

    from subdue_dist.analysis.classifiers.training import run_training

    if training := run_training(job, outputs.source, given(args, ReadOptions), settings):
        if args.out:
            training.classifier.save(args.out)
        outputs.write(training)
