"""`treemine mine`: the frequent, closed or maximal subtrees."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from treemine.commands.outputs import TreeOutputs, add_inputs
from treemine.formats.options import ReadOptions
from treemine.model.options import MineOptions, OutOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser)
    add_options(parser, MineOptions, ReadOptions)
    add_outputs(parser)
    add_options(parser, OutOptions)


def run(job: Job, args: Namespace) -> None:
    options = given(args, MineOptions)
    outputs = TreeOutputs(job, args)

    from treemine.frequent.output import first_occurrences, mine_to_file

    kept = replace(options, top=outputs.patterns_kept(options.top))
    if whole := mine_to_file(job, outputs.forest, kept, given(args, OutOptions)):
        summary = replace(whole, top=whole.top[: options.top])
        listed = first_occurrences(job, summary)
        outputs.write(
            replace(summary, stopped=job.stopped),
            whole,
            occurrences=listed,
            lists_ids=options.occurrences,
        )
