"""`subdue grammar`."""

from argparse import ArgumentParser, Namespace

from subdue_dist.commands.describing import add_describing_arguments, describe
from subdue_dist.common.mpi.job import Job


def add_arguments(parser: ArgumentParser) -> None:
    group = add_describing_arguments(parser)
    for name, kind in (("recursion", "recursive"), ("variables", "variable")):
        text = f"make no {kind} productions, which are made by default"
        group.add_argument(f"--no-{name}", dest=name, action="store_false", help=text)
    parser.set_defaults(recursion=True, variables=True)


def run(job: Job, args: Namespace) -> None:
    from subdue_dist.discovery.hierarchy.grammar import Grammar
    from subdue_dist.report.descriptions import grammar_lines

    describe(job, args, Grammar, grammar_lines)
