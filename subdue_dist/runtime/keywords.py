"""Sorts the keyword arguments of an API function into the option classes that take them."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from subdue_dist.runtime.errors import UsageError


def sort_keywords(keywords: Mapping[str, Any], *classes: type) -> list[Any]:
    """One object of each dataclass."""
    names = [{field.name for field in fields(each)} for each in classes]
    if unknown := set(keywords).difference(*names):
        raise UsageError(f"unknown option: {', '.join(sorted(unknown))}")
    return [
        each(**{name: keywords[name] for name in own & keywords.keys()})
        for each, own in zip(classes, names, strict=True)
    ]
