"""One declaration gives an option its check, its flag and its place in a signature."""

import inspect
from argparse import ArgumentParser
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pytest

import subdue_dist
import treemine
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.errors import UsageError
from subdue_dist.common.options import Options, option, public


@dataclass(frozen=True, kw_only=True)
class Baking(Options):
    minutes: int = option(10, "time in the oven", least=1, aliases=["-minutes"])
    shelf: Literal["high", "low"] | None = option(None, "which shelf")
    fan: bool = option(True, "use the fan")
    toppings: list[str] | None = option(None, "what goes on it", flag="--topping", repeats=True)


@dataclass(frozen=True)
class Call(Baking):
    dish: str


@public(Call)
def bake(call: Call) -> Baking:
    """Bake a dish."""
    return call.only(Baking)


def test_flags_and_keywords_give_the_same_options():
    parser = ArgumentParser()
    add_options(parser, Baking)
    words = ["-minutes", "5", "--shelf", "low", "--no-fan", "--topping", "a", "--topping", "b"]
    expected = bake("pie", minutes=5, shelf="low", fan=False, toppings=["a", "b"])
    assert given(parser.parse_args(words), Baking) == expected
    assert given(parser.parse_args([]), Baking) == bake("pie")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"minutes": 0}, "minutes must be a whole number, 1 or more"),
        ({"minutes": None}, "minutes must be a whole number"),
        ({"shelf": "middle"}, "shelf must be one of high, low"),
        ({"fan": "no"}, "fan must be True or False"),
        ({"hours": 1}, "unknown option: hours"),
    ],
)
def test_a_bad_option_is_refused_by_name(keywords, message):
    with pytest.raises(UsageError, match=message):
        bake("pie", **keywords)


def test_a_numpy_scalar_becomes_pythons_own():
    assert type(bake("pie", minutes=np.int8(100)).minutes) is int


@pytest.mark.parametrize("package", [subdue_dist, treemine])
def test_every_public_function_shows_its_parameters(package):
    functions = filter(inspect.isfunction, (getattr(package, name) for name in package.__all__))
    for function in functions:
        parameters = inspect.signature(function).parameters.values()
        assert all(each.kind != each.VAR_KEYWORD for each in parameters), function
    assert "beam: substructures kept at each level" in subdue_dist.discover.__doc__
