"""The style of a listing's lines, and what the engines share in spelling them."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from subdue_dist.common.io.files import PathName

Style = TypeVar("Style", bound=str)


def style_by_name(path: PathName, suffixes: Mapping[str, Style], default: Style) -> Style:
    name = str(path).lower().removesuffix(".gz")
    return next((style for suffix, style in suffixes.items() if name.endswith(suffix)), default)


def json_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def inside_cell(text: str, style: str) -> str:
    """Part of a line. In CSV it lies between a cell's quotation marks, so its own are doubled."""
    return text.replace('"', '""') if style == "csv" else text
