"""What reports call an example."""

from collections.abc import Mapping, Sequence

ExampleNames = Sequence[str] | Mapping[int, str] | None
"""The input's own names, by position, if it has any."""

NUMBERING = "Examples are numbered from 1 here, and from 0 in JSON."


def example_name(names: ExampleNames, example: int) -> str:
    """Without names, examples count from 1 as in C SUBDUE, and the report adds `NUMBERING`."""
    return names[example] if names else str(example + 1)
