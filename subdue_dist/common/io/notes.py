"""How readers and writers tell the user what they chose, and what they left out."""

import warnings
from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeAlias

Note: TypeAlias = Callable[[str], None]
"""Takes a line that the user should see, such as which column was taken for what."""


class InputWarning(UserWarning):
    """Part of the input was left out, or may have been misread."""


class Caution(str):
    """A note that must reach even a caller who asked for none."""


def unasked(line: str) -> None:
    """The Note of a caller who gave none."""
    if isinstance(line, Caution):
        # The fault is in the input, so no line of code is shown with it.
        warnings.warn_explicit(str(line), InputWarning, "<input>", 0)


def excerpt(text: object) -> str:
    """The user's text, short and harmless enough for a message."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def excerpts(texts: Iterable[object], most: int = 20) -> str:
    """The first few of the user's names, as a list in a message."""
    shown = [*map(excerpt, islice(texts, most + 1))]
    return ", ".join(shown[:most] + ["..."] * (len(shown) > most))
