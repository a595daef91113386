"""Labels and long lines, as the text reports of both programs print them."""

import textwrap
from collections.abc import Sequence

from subdue_dist.common.pictures.labels import shown

WIDTH, LONGEST_LABEL = 100, 40
INDENT = "   "
"""Of the lines below the heading of a pattern."""


def label_text(label: str | None, most: int = LONGEST_LABEL) -> str:
    """None stands for any of many values."""
    if label is None:
        return "…"
    return shown(label, most) if label.strip() else f'"{shown(label, most)}"'


def label_word(label: str | None) -> str:
    """For use in a sentence, where a label of several words, or of none, needs quotation marks."""
    text = shown(label or "", LONGEST_LABEL)
    return text if " " not in text and any(map(str.isalnum, text)) else f"“{text}”"


def listed(names: Sequence[object], most: int) -> str:
    """Such as `a, b and 3 more`."""
    *others, last = [
        *map(str, names[:most]),
        *[f"{len(names) - most:,} more"] * (len(names) > most),
    ]
    return f"{', '.join(others)} and {last}" if others else last


def stop_text(reason: str | None) -> str:
    return f"INCOMPLETE: stopped early ({reason})."


def wrapped(text: str, most: int) -> list[str]:
    """At most so many lines of a report."""
    return textwrap.wrap(
        text,
        WIDTH - len(INDENT),
        subsequent_indent="  ",
        max_lines=most,
        placeholder=" …",
        break_on_hyphens=False,
    )
