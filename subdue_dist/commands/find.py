"""`subdue find`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.settings import MatchOptions, Settings


def add_arguments(parser: ArgumentParser, options: type[MatchOptions] = MatchOptions) -> None:
    parser.add_argument("pattern", help="a file of one or more connected patterns")
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    parser.set_defaults(eval="setcover")
    add_options(parser, options, ReadOptions)
    add_html_argument(add_json_argument(parser))


def run(job: Job, args: Namespace) -> None:
    settings = given(args, Settings)
    check_outputs(job, args)
    page = Page(job, args)

    from subdue_dist.analysis.matching.running import run_matching
    from subdue_dist.report.matching import finding_lines

    finding = run_matching(job, args.pattern, page.source, given(args, ReadOptions), settings)
    if job.ranks.is_master:
        write_result(args, finding, finding_lines(finding))
        page.write(finding)
