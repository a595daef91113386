"""`treemine find`: the occurrences of a given pattern."""

import os
from argparse import ArgumentParser, Namespace

from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.errors import UsageError
from subdue_dist.common.features.options import MatrixOptions
from subdue_dist.common.mpi.job import Job
from treemine import formats
from treemine.commands.outputs import TreeOutputs, add_inputs
from treemine.formats.options import ReadOptions
from treemine.model.options import FindOptions

SERIAL = True


class _CountOutputs(TreeOutputs):
    def input_paths(self) -> list[str | None]:
        return [self.args.pattern, *super().input_paths()]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "pattern",
        metavar="PATTERN",
        help="such as 'A(B,C)' or 'A,B,^,C,^,^', a line of --out or, for --counts, a whole file",
    )
    add_inputs(parser)
    add_options(parser, FindOptions, MatrixOptions, ReadOptions)
    add_outputs(parser, json=False)


def run(job: Job, args: Namespace) -> None:
    (_count if args.counts else _find)(job, args)


def _count(job: Job, args: Namespace) -> None:
    if args.invert or args.out or args.html:
        raise UsageError("--counts cannot be combined with --invert, --out or --html")
    options, outputs = given(args, FindOptions), _CountOutputs(job, args)

    from treemine.analysis.features import counts_to_file

    outputs.show([counts_to_file(job, args.pattern, outputs.forest(), options, args.counts)])


def _find(job: Job, args: Namespace) -> None:
    options, sought = given(args, FindOptions), formats.parse_pattern(args.pattern)
    outputs = TreeOutputs(job, args)
    if os.path.isfile(args.pattern):  # noqa: PTH113, as Path refuses a long pattern
        job.note("PATTERN is the pattern itself here; only --counts reads a file of patterns")

    from treemine.analysis.finding import find_to_file, lacking_to_file

    forest = outputs.forest()
    sought = formats.named_as_in(forest, sought)
    search = lacking_to_file if options.invert else find_to_file
    outputs.write(search(job, sought, forest, options))
