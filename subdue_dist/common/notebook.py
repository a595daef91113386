"""Lets a notebook show a pattern or a result as a drawing."""

from importlib import import_module
from importlib.util import find_spec


class Drawn:
    """The drawing code lies above the data types, so it is looked up only when a notebook asks."""

    def _repr_svg_(self) -> str | None:
        """None, without Graphviz, makes the notebook show the text."""
        if find_spec("pygraphviz") is None:
            return None
        package = type(self).__module__.partition(".")[0]
        return import_module(f"{package}.report.drawing").notebook_svg(self)
