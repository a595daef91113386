"""`subdue classify`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    text = "what `subdue learn --out` saved; or substructures, any of which makes a positive"
    parser.add_argument("classifier", help=text)
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    add_options(parser, ReadOptions)
    add_html_argument(add_json_argument(parser))


def run(job: Job, args: Namespace) -> None:
    check_outputs(job, args)
    page = Page(job, args)

    from subdue_dist.analysis.classifiers.deciding import run_classification
    from subdue_dist.report.learning import classification_lines

    if result := run_classification(job, args.classifier, page.source, given(args, ReadOptions)):
        write_result(args, result, classification_lines(result))
        page.write(result)
