"""`subdue learn`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.analysis.classifiers.options import LearnSettings
from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="examples with classes, or marked XP and XN")
    add_options(parser, LearnSettings, ReadOptions)
    group = add_json_argument(parser)
    add_html_argument(group)
    group.add_argument("--out", metavar="FILE", help="save the classifier, for `subdue classify`")


def run(job: Job, args: Namespace) -> None:
    settings = given(args, LearnSettings)
    check_outputs(job, args)
    page = Page(job, args)

    from subdue_dist.analysis.classifiers.training import run_training
    from subdue_dist.report.learning import training_lines

    if training := run_training(job, page.source, given(args, ReadOptions), settings):
        if args.out:
            training.classifier.save(args.out)
        write_result(args, training, training_lines(training))
        page.write(training)
