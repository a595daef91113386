"""What `mine`, `find` and `stats` share: the input, the rule, and where results go."""

from argparse import ArgumentParser, Namespace, _ArgumentGroup
from typing import Literal


def add_inputs(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="FILE", help="files or folders of trees, or -")


def add_out_arguments(group: _ArgumentGroup, what: str) -> None:
    group.add_argument(
        "--out", metavar="FILE", help=f"write {what}: JSON Lines for .jsonl, else text; - is stdout"
    )
    group.add_argument(
        "--out-format", choices=["text", "jsonl"], help="the style of --out, whatever its name"
    )


def out_style(args: Namespace) -> Literal["text", "jsonl"]:
    is_json = (args.out or "").lower().removesuffix(".gz").endswith(".jsonl")
    return args.out_format or ("jsonl" if is_json else "text")
