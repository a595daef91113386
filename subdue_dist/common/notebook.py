"""Lets a notebook show a graph, a pattern or a result as a drawing."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

SVG_MAKERS: dict[str, Callable[[Any], str]] = {}
"""By package. Each package's `__init__` adds its own, since drawing lies above the data types."""


class Drawn:
    def _repr_svg_(self) -> str | None:
        """None, without Graphviz, makes the notebook show the text."""
        packages = (each.__module__.partition(".")[0] for each in type(self).__mro__)
        make = next(filter(None, map(SVG_MAKERS.get, packages)))
        return make(self) if find_spec("pygraphviz") else None
