"""`treemine contrast`: the subtrees that set classes apart."""

from argparse import ArgumentParser, Namespace
from typing import Any

from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from treemine.analysis.contrast.options import SubtreeContrastOptions
from treemine.commands.outputs import TreeOutputs, add_inputs
from treemine.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser)
    add_options(parser, SubtreeContrastOptions, ReadOptions)
    add_outputs(parser, table="pattern")


def run(job: Job, args: Namespace) -> None:
    options = given(args, SubtreeContrastOptions)
    outputs = _Outputs(job, args)

    from treemine.analysis.contrast.running import compared_trees, contrast_trees

    compared = compared_trees(outputs.forest(), options, job.note) if job.ranks.is_master else None
    if result := contrast_trees(job, compared, options):
        outputs.write(result.of_forest(outputs.forest()))


class _Outputs(TreeOutputs):
    def source(self) -> Any:
        from subdue_dist.common.contrast.grouping import as_groups

        options = given(self.args, SubtreeContrastOptions)
        return as_groups(self.args.inputs, options, self.job.note) or self.args.inputs

    def input_paths(self) -> list[str | None]:
        return [*super().input_paths(), self.args.classes]
