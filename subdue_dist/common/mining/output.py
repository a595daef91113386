"""The style of a listing's lines, and what the engines share in spelling them."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from subdue_dist.common.io.files import PathName

if TYPE_CHECKING:
    from subdue_dist.common.classes import Classes

Style = TypeVar("Style", bound=str)


def style_by_name(path: PathName, suffixes: Mapping[str, Style], default: Style) -> Style:
    name = str(path).lower().removesuffix(".gz")
    return next((style for suffix, style in suffixes.items() if name.endswith(suffix)), default)


def json_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def with_counts(lines: bytes, classes: "Classes", examples: Any, support: Any) -> bytes:
    """Adds the field `counts` to JSON lines. The examples of their patterns lie end to end."""
    cells = (f"{json_text(name).replace('%', '%%')}: %d" for name in classes.names)
    template = f'%b, "counts": {{{", ".join(cells)}}}}}\n'.encode()
    columns = classes.count_table(examples, support).T.tolist()
    return b"".join(map(template.__mod__, zip(lines.split(b"}\n"), *columns, strict=False)))


def inside_cell(text: str, style: str) -> str:
    """Part of a line. In CSV it lies between a cell's quotation marks, so its own are doubled."""
    return text.replace('"', '""') if style == "csv" else text
