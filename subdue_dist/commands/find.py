"""`subdue find`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.outputs import GraphOutputs, add_graph
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.errors import UsageError
from subdue_dist.common.features.options import MatrixOptions
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.measures import SetCover
from subdue_dist.model.settings import CountOptions, FindOptions, MatchOptions, Settings
from subdue_dist.report.options import InstanceListOptions


def add_arguments(parser: ArgumentParser, options: type[MatchOptions] = FindOptions) -> None:
    parser.add_argument("pattern", help="a file of one or more connected patterns, or SMARTS")
    add_graph(parser)
    parser.set_defaults(eval=SetCover.name)
    add_options(parser, options, ReadOptions)
    add_outputs(parser)
    if options is FindOptions:
        add_options(parser, InstanceListOptions, MatrixOptions, CountOptions)


def run(job: Job, args: Namespace) -> None:
    (_count if given(args, MatrixOptions).counts else _find)(job, args)


def _count(job: Job, args: Namespace) -> None:
    if args.threshold or args.invert or args.json or args.html:
        raise UsageError("--counts cannot be combined with --threshold, --invert, --json or --html")
    outputs, limit = GraphOutputs(job, args), given(args, CountOptions).max_count

    from subdue_dist.analysis.features import run_counting

    line = run_counting(job, args.pattern, args.graph, given(args, ReadOptions), limit, args.counts)
    if job.ranks.is_master:
        outputs.show([line])


def _find(job: Job, args: Namespace) -> None:
    settings, listing = given(args, Settings), given(args, InstanceListOptions)
    outputs = GraphOutputs(job, args)

    from subdue_dist.analysis.matching.running import run_matching

    reading, invert = given(args, ReadOptions), given(args, FindOptions).invert
    finding = run_matching(job, args.pattern, outputs.source, reading, settings, invert)
    outputs.write(finding, top=listing.most(is_saved=bool(args.json)))
