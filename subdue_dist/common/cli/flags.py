"""The command line's flags, made from the declarations of `common/options.py`."""

from argparse import SUPPRESS, ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Sequence
from dataclasses import Field
from typing import Any

from subdue_dist.common.options import (
    Declaration,
    Group,
    Options,
    choices_of,
    declarations,
    members,
    options_from,
)


def add_options(parser: ArgumentParser, *groups: type[Options]) -> None:
    for group in groups:
        for each, declaration, owner in declarations(group):
            if declaration.flag != "":
                _add_option(heading(parser, owner.title), each, declaration)


def given(args: Namespace, group: type[Group]) -> Group:
    """The group's options as the command line gave them."""
    return options_from(vars(args), group)


def heading(parser: ArgumentParser, title: str) -> _ArgumentGroup:
    """The part of the help with this title, which is made when it is first asked for."""
    known = (each for each in parser._action_groups if each.title == title)
    return next(known, None) or parser.add_argument_group(title)


def add_flag(group: Any, flag: str, aliases: Sequence[str], **details: Any) -> None:
    """A flag, and other spellings of it that the help leaves out."""
    action = group.add_argument(flag, **details)
    if aliases:
        group.add_argument(
            *aliases, **details | {"dest": action.dest, "help": SUPPRESS, "default": SUPPRESS}
        )


def _add_option(group: _ArgumentGroup, each: Field[Any], declaration: Declaration) -> None:
    flag = declaration.flag or f"--{each.name.replace('_', '-')}"
    text, aliases = declaration.help.replace("%", "%%"), declaration.aliases
    details = {"dest": each.name, "default": each.default}
    if declaration.opposite:
        opposite, its_help = declaration.opposite
        pair = group.add_mutually_exclusive_group()
        add_flag(pair, flag, (), action="store_true", help=text, **details)
        add_flag(pair, opposite, aliases, action="store_false", help=its_help, **details)
    elif each.default is True:
        add_flag(group, flag, aliases, action="store_true", help=f"{text} (the default)", **details)
        add_flag(
            group,
            f"--no-{flag[2:]}",
            (),
            action="store_false",
            help=f"switch {flag} off",
            **details,
        )
    elif each.default is False:
        add_flag(group, flag, aliases, action="store_true", help=text, **details)
    else:
        details |= _taking_a_value(each, declaration)
        suffix = "" if each.default in (None, ()) else f" (default: {each.default})"
        add_flag(group, flag, aliases, help=text + suffix, **details)


def _taking_a_value(each: Field[Any], declaration: Declaration) -> dict[str, Any]:
    number = {(int,): int, (float,): float}.get(members(each.type))
    details: dict[str, Any] = {
        "type": declaration.parse or number,
        "choices": choices_of(each.type, declaration) or None,
        "metavar": declaration.metavar or ("N" if number is int else None),
    }
    if declaration.repeats:
        details |= {"action": "append", "default": None if each.default is None else []}
    return details
