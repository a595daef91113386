"""The options of every command that runs the beam search."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace, _ActionsContainer
from dataclasses import fields
from typing import Any

from subdue_dist.model.settings import MEASURES, Settings


def add_option(group: _ActionsContainer, name: str, **details: Any) -> None:
    """An option in our spelling and in C SUBDUE's, which the help leaves out."""
    group.add_argument(f"--{name}", **details)
    details.update(help=SUPPRESS, default=SUPPRESS)
    group.add_argument(f"-{name}", **details)


def add_beam_arguments(parser: ArgumentParser) -> _ActionsContainer:
    group = parser.add_argument_group("search")
    for name, text in {
        "beam": "substructures kept at each level (4)",
        "limit": "most substructures to extend; replaces the stopping rule",
        "minsize": "least vertices in a reported substructure (1)",
        "maxsize": "most vertices in a substructure",
    }.items():
        add_option(group, name, type=int, metavar="N", help=text)
    for name, text in {
        "valuebased": "keep all substructures with the beam's best distinct values",
        "prune": "drop a child that is worth less than its parent",
    }.items():
        add_option(group, name, action="store_true", help=text)
    return group


def add_search_arguments(parser: ArgumentParser) -> None:
    group = add_beam_arguments(parser)
    add_option(group, "nsubs", type=int, metavar="N", help="substructures to report (3)")
    add_option(
        group,
        "eval",
        type=lambda text: dict(zip("123", MEASURES, strict=True)).get(text, text),
        choices=MEASURES,
        help="the measure, or 1, 2, 3 (mdl; setcover if there are negative examples)",
    )
    group.add_argument("--seed", type=int, metavar="N", help="for sampling and partitioning (0)")
    group.add_argument(
        "--parts", type=int, metavar="N", help="parts to search (one a rank; fewer if small)"
    )
    for name in ("inc", "variables", "relations"):
        add_option(group, name, action=_Refuse, nargs=0, help=SUPPRESS)


def add_extension_arguments(parser: ArgumentParser, iterations: int = 1) -> _ActionsContainer:
    """The options of the commands that may compress and search again."""
    group = parser.add_argument_group("hierarchy")
    text = f"compress by the best and repeat; 0 goes on while that pays ({iterations})"
    add_option(group, "iterations", type=int, default=iterations, metavar="N", help=text)
    add_option(group, "overlap", action="store_true", help="let instances share vertices")
    add_threshold_argument(group)
    add_option(group, "ps", metavar="FILE", help="compress by these substructures first")
    add_option(group, "prime", metavar="FILE", help="start the search from these as well")
    return group


def add_threshold_argument(group: _ActionsContainer) -> None:
    text = "let an instance need up to T x (its vertices + edges) edits; from 0 to 1 (0)"
    add_option(group, "threshold", type=float, metavar="T", help=text)


def add_recursion_argument(group: _ActionsContainer) -> None:
    text = "also consider a substructure chained to itself by one edge label"
    add_option(group, "recursion", action="store_true", help=text)


class _Refuse(Action):
    def __call__(self, parser: ArgumentParser, *_: Any) -> None:
        parser.error(f"C SUBDUE's -{self.dest} is not supported")


def search_settings(args: Namespace) -> Settings:
    given = ((field.name, getattr(args, field.name, None)) for field in fields(Settings))
    return Settings(**{name: value for name, value in given if value is not None})
