"""What `subdue cluster` and `subdue grammar` share."""

from argparse import Namespace
from typing import TYPE_CHECKING

from subdue_dist.commands.outputs import GraphOutputs
from subdue_dist.common.cli.flags import given
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.background import Background
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.settings import Settings

if TYPE_CHECKING:
    from subdue_dist.discovery.hierarchy.clustering import Clustering
    from subdue_dist.discovery.hierarchy.grammar import Grammar


def describe(job: Job, args: Namespace, kind: "type[Clustering | Grammar]") -> None:
    settings = given(args, Settings)
    outputs = GraphOutputs(job, args)
    background = given(args, Background)
    outputs.write(kind.build(job, outputs.source, given(args, ReadOptions), settings, background))
