"""What `subdue cluster` and `subdue grammar` share."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from subdue_dist.commands.page import Page
from subdue_dist.commands.writing import check_outputs, write_result
from subdue_dist.common.cli.flags import given
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.background import Background
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.settings import Settings

if TYPE_CHECKING:
    from subdue_dist.discovery.hierarchy.clustering import Clustering
    from subdue_dist.discovery.hierarchy.grammar import Grammar


def describe(
    job: Job,
    args: Namespace,
    kind: "type[Clustering | Grammar]",
    lines: Callable[[Any], Iterable[str]],
) -> None:
    settings = given(args, Settings)
    check_outputs(job, args)
    page, background = Page(job, args), given(args, Background)
    if result := kind.build(job, page.source, given(args, ReadOptions), settings, background):
        write_result(args, result, lines(result))
        page.write(result)
