"""What `subdue cluster` and `subdue grammar` share."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.commands.searching import (
    add_extension_arguments,
    add_recursion_argument,
    add_search_arguments,
    search_settings,
)
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.background import Background

if TYPE_CHECKING:
    from subdue_dist.discovery.hierarchy.clustering import Clustering
    from subdue_dist.discovery.hierarchy.grammar import Grammar


def add_describing_arguments(parser: ArgumentParser) -> _ActionsContainer:
    """Returns the group of the hierarchy's options."""
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    add_search_arguments(parser)
    group = add_extension_arguments(parser, iterations=0)
    add_recursion_argument(group)
    add_reading_arguments(parser)
    add_html_argument(add_json_argument(parser))
    return group


def describe(
    job: Job,
    args: Namespace,
    kind: "type[Clustering | Grammar]",
    lines: Callable[[Any], Iterable[str]],
) -> None:
    settings = search_settings(args)
    check_outputs(job, args)
    page, background = Page(job, args), Background(args.ps, args.prime)
    if result := kind.build(job, page.source, reading_options(args), settings, background):
        write_result(args, result, lines(result))
        page.write(result)
