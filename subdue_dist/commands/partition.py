"""`subdue partition`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from subdue_dist.commands.outputs import add_graph
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument(
        "--parts", type=int, required=True, metavar="P", help="the number of shards to write"
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for the shards"
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="the random seed for partitioning (default: 0)",
    )
    add_options(parser, ReadOptions)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.distribution.store import store_partition
    from subdue_dist.model.settings import Settings

    settings = Settings(parts=args.parts, seed=args.seed)
    sizes = store_partition(job, args.graph, given(args, ReadOptions), settings, args.out)
    for shard, (vertices, cut_edges) in enumerate(sizes if job.ranks.is_master else []):
        print(f"shard {shard}: {vertices} vertices, {cut_edges} cut edges")
