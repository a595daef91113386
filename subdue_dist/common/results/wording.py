"""Labels and long lines, as the text reports of both programs print them."""

import textwrap

from subdue_dist.common.pictures.labels import shown

WIDTH, LONGEST_LABEL = 100, 40
INDENT = "   "
"""Of the lines below the heading of a pattern."""


def label_text(label: str | None, most: int = LONGEST_LABEL) -> str:
    """None stands for any of many values."""
    if label is None:
        return "…"
    return shown(label, most) if label.strip() else f'"{shown(label, most)}"'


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
