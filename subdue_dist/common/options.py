"""Options, each declared once, as a field of a dataclass.

The checks, the command line's flags (`cli/flags.py`) and the signatures and docstrings of the
public functions all follow from that declaration.
"""

import inspect
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from functools import wraps
from typing import Any, ClassVar, Literal, NamedTuple, ParamSpec, TypeVar, get_args, get_origin

from subdue_dist.common.checks import check_choice, check_whole
from subdue_dist.common.errors import UsageError

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Group = TypeVar("Group", bound="Options")


class Declaration(NamedTuple):
    help: str
    metavar: str | None = None
    least: int | None = None
    """The least value of a whole number."""
    choices: Collection[str] = ()
    """A `Literal` type needs none. A registry may be given, and is read when it is needed."""
    flag: str | None = None
    """The flag, if it is not the field's name. "" keeps the option off the command line."""
    opposite: tuple[str, str] | None = None
    """The flag that sets False where None leaves a choice, and its help."""
    aliases: Sequence[str] = ()
    """C SUBDUE's spellings, which the help leaves out. With `opposite`, they spell that."""
    parse: Callable[[str], Any] | None = None
    """Turns the command line's text into a value, where the type does not say how."""
    repeats: bool = False
    """Whether the flag may be given several times, to make a list."""


def option(default: Any, help: str, metavar: str | None = None, **details: Any) -> Any:
    """Declare a field of an `Options` class. `details` are those of `Declaration`."""
    return field(default=default, metadata={"option": Declaration(help, metavar, **details)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """A group of options. A subclass may change a default by naming the field again.

    A check that spans options goes in `__post_init__`, after a call to that of `super()`.
    """

    title: ClassVar[str] = "options"
    """The heading in the command's help."""

    def __post_init__(self) -> None:
        for declared, declaration, _ in declarations(type(self)):
            name, value = declared.name, getattr(self, declared.name)
            # A NumPy scalar could overflow, and JSON cannot hold it.
            if getattr(value, "ndim", 1) == 0:
                object.__setattr__(self, name, value := value.item())
            if value is not None or declared.default is not None:
                _check(name.replace("_", "-"), value, declared.type, declaration)

    def only(self, group: type[Group]) -> Group:
        """The options that belong to one group."""
        return options_from(vars(self), group)


def options_from(values: Mapping[str, Any], group: type[Group]) -> Group:
    """The group, with each of its options that `values` has."""
    return group(**{each.name: values[each.name] for each in fields(group) if each.name in values})


def refuse_unknown(given: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    if unknown := given.keys() - known.keys():
        raise UsageError(f"unknown option: {', '.join(sorted(unknown))}")


def declarations(group: type[Options]) -> Iterator[tuple[Field[Any], Declaration, type[Options]]]:
    """Each option's field, with the nearest declaration and the class that makes it."""
    owners = [owner for owner in group.__mro__ if issubclass(owner, Options)]
    for each in fields(group):
        for owner in owners:
            if each.name in vars(owner).get("__annotations__", ()) and (
                declaration := owner.__dataclass_fields__[each.name].metadata.get("option")
            ):
                yield each, declaration, owner
                break


def members(annotation: Any) -> tuple[Any, ...]:
    """The types of a union but None, or else the one type."""
    is_union = get_origin(annotation) is not Literal and type(None) in get_args(annotation)
    return tuple(set(get_args(annotation)) - {type(None)}) if is_union else (annotation,)


def choices_of(annotation: Any, declaration: Declaration) -> tuple[str, ...]:
    literals = [each for each in members(annotation) if get_origin(each) is Literal]
    return tuple(declaration.choices or (get_args(literals[0]) if literals else ()))


def _check(name: str, value: Any, annotation: Any, declaration: Declaration) -> None:
    if members(annotation) == (bool,) and value not in (True, False):
        raise UsageError(f"{name} must be True or False, not {value!r}")
    if declaration.least is not None:
        check_whole(name, value, declaration.least)
    if choices := choices_of(annotation, declaration):
        check_choice(name, value, choices)


def public(
    call: Callable[Parameters, Group],
) -> Callable[[Callable[[Group], Result]], Callable[Parameters, Result]]:
    """Give a function the parameters of `call`, for `help()` and for editors.

    `call` is a dataclass whose own fields are the positional parameters, and whose bases are the
    groups of options. The function gets one checked object of it.
    """
    group: Any = call

    def decorate(function: Callable[[Group], Result]) -> Callable[Parameters, Result]:
        returned = inspect.signature(function).return_annotation
        signature = inspect.signature(call).replace(return_annotation=returned)

        @wraps(function, assigned=("__module__", "__name__", "__qualname__"))
        def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
            refuse_unknown(keywords, signature.parameters)
            return function(call(*arguments, **keywords))

        vars(checked)["__signature__"] = signature
        checked.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:\n{described(group)}"
        return checked

    return decorate


def described(group: type[Options]) -> str:
    return "\n".join(
        textwrap.fill(
            f"{each.name}: {declaration.help}", 92, initial_indent="  ", subsequent_indent="    "
        )
        for each, declaration, _ in declarations(group)
    )
