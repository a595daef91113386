"""`treemine mine`: the frequent, closed or maximal subtrees."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from treemine.commands import common
from treemine.commands.outputs import TreeOutputs
from treemine.formats.options import ReadOptions
from treemine.model.options import MineOptions, is_ordered

if TYPE_CHECKING:
    from treemine.model.forest import Forest

_LISTED_OCCURRENCES = 3


def add_arguments(parser: ArgumentParser) -> None:
    common.add_inputs(parser)
    add_options(parser, MineOptions, ReadOptions)
    common.add_out_arguments(add_outputs(parser), "every pattern, one a line")


def run(job: Job, args: Namespace) -> None:
    options = given(args, MineOptions)
    outputs = TreeOutputs(job, args)

    from treemine.frequent.output import Output, mine_to_file
    from treemine.isomorphism.matcher import Matcher

    forest = _shared_forest(job, outputs, args.occurrences)
    matcher = Matcher(forest, options.match, is_ordered(options.match, options.ordered))
    output = Output(args.out, common.out_style(args), args.occurrences)
    if options.mark and args.out and output.style == "text":
        job.note("Text lines carry no marks: name the output .jsonl to get them")
    kept = replace(options, top=outputs.patterns_kept(options.top))
    whole = mine_to_file(job, forest, kept, output, matcher)
    if job.ranks.is_master:
        summary = replace(whole, top=whole.top[: options.top])
        listed = summary.top if args.occurrences else ()
        places = [matcher.occurrences(p.labels, p.parents, _LISTED_OCCURRENCES) for p in listed]
        outputs.write(summary, whole, occurrences=places)


def _shared_forest(job: Job, outputs: TreeOutputs, with_ids: bool) -> "Forest":
    """The master reads. The others need the input's ids only to write occurrences."""
    if not job.ranks.is_master:
        return job.ranks.broadcast(None)
    forest = outputs.forest()
    job.ranks.broadcast(forest if with_ids else forest.anonymous())
    return forest
