"""`subdue frequent`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from subdue_dist.commands.outputs import GraphOutputs, add_graph
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions
from subdue_dist.frequent.query import OutOptions, Query


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    add_options(parser, Query, ReadOptions)
    add_outputs(parser)
    add_options(parser, OutOptions)


def run(job: Job, args: Namespace) -> None:
    query = given(args, Query)
    style = given(args, OutOptions).style(query)
    outputs = GraphOutputs(job, args)

    from subdue_dist.distribution.loading import load_input
    from subdue_dist.frequent.mining import SubgraphListing

    kept = replace(query, top=outputs.patterns_kept(query.top))
    graph = load_input(job, outputs.source, given(args, ReadOptions)).replicated()
    listing = SubgraphListing(job, graph, kept, style)
    listing.write(args.out)
    if job.ranks.is_master:
        outputs.write(listing.summary(query.top), listing.summary(kept.top) if args.html else None)
