"""`treemine find`: the occurrences of a given pattern."""

from argparse import ArgumentParser, Namespace

from subdue_dist.common.checks import check_whole
from subdue_dist.common.cli.flags import add_options
from subdue_dist.common.mpi.job import Job
from treemine import formats
from treemine.commands import common
from treemine.commands.outputs import TreeOutputs
from treemine.formats.options import ReadOptions
from treemine.model.options import RuleOptions, is_ordered

SERIAL = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "pattern", metavar="PATTERN", help="such as 'A(B,C)' or 'A,B,^,C,^,^', or a line of --out"
    )
    common.add_inputs(parser)
    add_options(parser, RuleOptions)
    group = parser.add_argument_group("output")
    group.add_argument(
        "--top", type=int, default=20, metavar="N", help="occurrences to list (default: 20)"
    )
    common.add_out_arguments(group, "the pattern's line, with all its occurrences")
    add_options(parser, ReadOptions)


def run(job: Job, args: Namespace) -> None:
    from treemine.analysis.finding import measured
    from treemine.frequent.output import Output, write_found
    from treemine.isomorphism.matcher import Interrupted, Matcher
    from treemine.report.text import found_text, why_absent

    check_whole("top", args.top, 0)
    ordered, sought = is_ordered(args.match, args.ordered), formats.parse_pattern(args.pattern)
    outputs = TreeOutputs(job, args)
    forest = outputs.forest()
    matcher = Matcher(forest, args.match, ordered, job.stop_reason)
    try:
        with job.phase("searching"):
            pattern = measured(sought, forest, matcher)
            listed = matcher.occurrences(pattern.labels, pattern.parents, args.top)
            if args.out:
                write_found(
                    pattern, forest, Output(args.out, common.out_style(args), True), matcher
                )
    except Interrupted:
        outputs.show([f"Stopped early ({job.stopped}), so the search is incomplete."])
        return
    outputs.show(found_text(pattern, listed).split("\n"))
    if not pattern.support:
        outputs.show(why_absent(pattern, forest, args.match, ordered).split("\n"))
