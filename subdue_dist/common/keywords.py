"""Sorts the keyword arguments of an API function into the option classes that take them."""

from collections.abc import Mapping
from dataclasses import Field, fields
from typing import Any

from subdue_dist.common.errors import UsageError


def sort_keywords(keywords: Mapping[str, Any], *classes: type) -> list[Any]:
    """One object of each dataclass."""
    known = {field.name for each in classes for field in fields(each)}
    if unknown := keywords.keys() - known:
        raise UsageError(f"unknown option: {', '.join(sorted(unknown))}")
    return [each(**_values(keywords, fields(each))) for each in classes]


def _values(keywords: Mapping[str, Any], own: tuple[Field[Any], ...]) -> dict[str, Any]:
    """A NumPy scalar becomes Python's own, since it could overflow and JSON cannot hold it."""
    values = {}
    for field in own:
        if field.name in keywords:
            value = keywords[field.name]
            values[field.name] = value = value.item() if getattr(value, "ndim", 1) == 0 else value
            if isinstance(field.default, bool) and value not in (True, False):
                raise UsageError(f"{field.name} must be True or False, not {value!r}")
    return values
