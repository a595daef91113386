"""`treemine mine`: the frequent, closed or maximal subtrees."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from subdue_dist.common.cli.flags import add_options, given, heading
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.limits import CARDS, HTML_HELP
from treemine.commands import common
from treemine.formats.options import ReadOptions
from treemine.model.options import MineOptions, is_ordered

if TYPE_CHECKING:
    from treemine.model.forest import Forest

_LISTED_OCCURRENCES = 3


def add_arguments(parser: ArgumentParser) -> None:
    common.add_inputs(parser)
    add_options(parser, MineOptions, ReadOptions)
    group = heading(parser, "output")
    common.add_out_arguments(group, "every pattern, one a line")
    group.add_argument("--html", metavar="FILE", help=HTML_HELP)


def run(job: Job, args: Namespace) -> None:
    options = given(args, MineOptions)

    from treemine.frequent.output import Output, mine_to_file
    from treemine.isomorphism.matcher import Matcher
    from treemine.report.text import summary_text

    forest = _shared_forest(job, args)
    matcher = Matcher(forest, options.match, is_ordered(options.match, options.ordered))
    output = Output(args.out, common.out_style(args), args.occurrences)
    if options.mark and args.out and output.style == "text":
        job.note("Text lines carry no marks: name the output .jsonl to get them")
    kept = replace(options, top=max(options.top, CARDS)) if args.html else options
    whole = mine_to_file(job, forest, kept, output, matcher)
    if job.ranks.is_master:
        summary = replace(whole, top=whole.top[: options.top])
        listed = summary.top if args.occurrences else ()
        places = [matcher.occurrences(p.labels, p.parents, _LISTED_OCCURRENCES) for p in listed]
        common.show(summary_text(summary, places), args)
        if args.html:
            from treemine.report.drawing import write_run

            how = vars(given(args, ReadOptions)) | {"ranks": job.ranks.size}
            write_run(whole, matcher, args.html, args.inputs, how)


def _shared_forest(job: Job, args: Namespace) -> "Forest":
    """The master reads. The others need the input's ids only to write occurrences."""
    if not job.ranks.is_master:
        return job.ranks.broadcast(None)
    common.check_out(args)
    if args.html:
        from subdue_dist.common.pictures.page import check_page

        check_page(args.html, [*args.inputs, args.out])
    forest = common.read_forest(job, args)
    job.ranks.broadcast(forest if args.occurrences else forest.anonymous())
    return forest
