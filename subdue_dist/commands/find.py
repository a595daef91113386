"""`subdue find`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.commands.searching import add_option, add_threshold_argument, search_settings
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.mpi.job import Job


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pattern", help="a file of one or more connected patterns")
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    group = parser.add_argument_group("matching")
    add_option(group, "overlap", action="store_true", help="let instances share vertices")
    add_threshold_argument(group)
    add_reading_arguments(parser)
    add_html_argument(add_json_argument(parser))
    parser.set_defaults(eval="setcover")


def run(job: Job, args: Namespace) -> None:
    settings = search_settings(args)
    check_outputs(job, args)
    page = Page(job, args)

    from subdue_dist.analysis.matching.running import run_matching
    from subdue_dist.report.matching import finding_lines

    finding = run_matching(job, args.pattern, page.source, reading_options(args), settings)
    if job.ranks.is_master:
        write_result(args, finding, finding_lines(finding))
        page.write(finding)
