"""`subdue grammar`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.page import Page, add_html_argument
from subdue_dist.commands.reading import add_reading_arguments, reading_options
from subdue_dist.commands.searching import (
    add_extension_arguments,
    add_recursion_argument,
    add_search_arguments,
    search_settings,
)
from subdue_dist.commands.writing import add_json_argument, check_outputs, write_result
from subdue_dist.formats.background import Background
from subdue_dist.runtime.job import Job


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="a graph file or folder; - for standard input")
    add_search_arguments(parser)
    group = add_extension_arguments(parser, iterations=0)
    add_recursion_argument(group)
    for name, kind in (("recursion", "recursive"), ("variables", "variable")):
        text = f"make no {kind} productions, which are made by default"
        group.add_argument(f"--no-{name}", dest=name, action="store_false", help=text)
    parser.set_defaults(recursion=True, variables=True)
    add_reading_arguments(parser)
    add_html_argument(add_json_argument(parser))


def run(job: Job, args: Namespace) -> None:
    settings = search_settings(args)
    check_outputs(job, args)
    page = Page(job, args)

    from subdue_dist.learn.grammar import Grammar
    from subdue_dist.report.descriptions import grammar_lines

    background = Background(args.ps, args.prime)
    if result := Grammar.build(job, page.source, reading_options(args), settings, background):
        write_result(args, result, grammar_lines(result))
        page.write(result)
