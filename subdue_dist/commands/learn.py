"""`subdue learn`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import fields

from subdue_dist.analysis.classifiers.options import METHODS, LearnSettings
from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.commands.searching import add_beam_arguments, add_option
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.mpi.job import Job


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="examples with classes, or marked XP and XN")
    group = parser.add_argument_group("learning")
    add_option(
        group,
        "eval",
        type=lambda text: "setcover" if text == "3" else text,
        choices=METHODS,
        help="a decision tree by information gain (default), or C SUBDUE's set cover (3)",
    )
    group.add_argument("--folds", type=int, metavar="N", help="cross-validate in N folds too")
    group.add_argument("--depth", type=int, metavar="N", help="most tests on the way to a class")
    text = "multiplies the bits that a test must save; a lower one grows a larger tree (1)"
    group.add_argument("--penalty", type=float, metavar="X", help=text)
    group.add_argument("--seed", type=int, metavar="N", help="for dealing the folds (0)")
    group.add_argument("-nfolds", dest="folds", type=int, help=SUPPRESS)
    add_option(group, "iterations", dest="depth", type=int, help=SUPPRESS)
    add_beam_arguments(parser)
    add_reading_arguments(parser)
    group = add_json_argument(parser)
    add_html_argument(group)
    group.add_argument("--out", metavar="FILE", help="save the classifier, for `subdue classify`")


def run(job: Job, args: Namespace) -> None:
    given = ((field.name, getattr(args, field.name)) for field in fields(LearnSettings))
    settings = LearnSettings(**{name: value for name, value in given if value is not None})
    check_outputs(job, args)
    page = Page(job, args)

    from subdue_dist.analysis.classifiers.training import run_training
    from subdue_dist.report.learning import training_lines

    if training := run_training(job, page.source, reading_options(args), settings):
        if args.out:
            training.classifier.save(args.out)
        write_result(args, training, training_lines(training))
        page.write(training)
