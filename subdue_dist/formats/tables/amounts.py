"""Numbers in the label columns of an edge list or of its vertices, which are cut into ranges."""

import re
from collections.abc import Collection
from typing import Any

from subdue_dist.common.io.csv_file import plain
from subdue_dist.common.io.notes import Caution, Note, excerpt
from subdue_dist.formats.assemble import Labels
from subdue_dist.formats.tables.bins import NUMBER, Ranges, binned, equal_ranges, obstacle
from subdue_dist.formats.tables.columns import Columns, Layout
from subdue_dist.formats.tables.sheet import is_no_id

DEFAULT_BINS = 4
_FEW_VALUES = 20
"""An amount with no more values than this is a label as it is."""
_is_amount = re.compile(r"value|price|cost|.*(amount|amt).*").fullmatch
_is_whole = re.compile(r"-?\d+").fullmatch
_SPELLED_NUMBER = re.compile(r"[^\w\s]{0,2} ?\d[\d.,\s]*([eE][+-]?\d+| ?\S{1,3})?")
_is_flag = re.compile(r"(?i:is|has)[_ A-Z]").match


def amount_columns(columns: Columns, taken: Collection[int], bins: int | None) -> list[int]:
    """Those that join the label unnamed: amounts, or else with `--bins` all that hold fractions."""
    names = {at: plain(name) for at, name in enumerate(columns.names) if at not in taken}
    named = [
        at for at, name in names.items() if _is_amount(name) and _has_digits(columns.values(at))
    ]
    if not bins:
        values = columns.values(named[0]) if len(named) == 1 else set()
        return named if len(values) > _FEW_VALUES or not all(map(_is_whole, values)) else []
    return named or [
        at
        for at, name in names.items()
        if "time" not in name and (columns.is_measurement(at) or name == "weight")
    ]


def _has_digits(texts: Collection[str]) -> bool:
    """Whether most are numbers, however they are spelled."""
    return 2 * sum(bool(_SPELLED_NUMBER.fullmatch(text)) for text in texts) > len(texts)


def only_flag(columns: Columns, taken: Collection[int]) -> list[int]:
    """A column such as `isFraud`, if all the others hold numbers, which seldom make a label."""
    left = [column for column in range(len(columns.names)) if column not in taken]
    flags = [column for column in left if _is_flag(columns.names[column])]
    others = set(left) - set(flags)
    return flags if len(flags) == 1 and others and all(map(columns.is_numeric, others)) else []


def label_parts(
    found: list[Labels], layout: Layout, earlier: dict[str, Any] | None, note: Note
) -> tuple[list[Labels], dict[str, Any]]:
    """Each label column as it appears in the label, and what the reading keeps of that."""
    names = [layout.names[column] for column in layout.labels]
    if earlier and len(earlier["labels"]) == len(found):
        ranges = earlier.get("ranges", [[]] * len(found))
        prefixes = earlier.get("prefixes", [""] * len(found))
    else:
        ranges = [
            _ranges(column, name, layout.bins, note)
            for column, name in zip(found, names, strict=True)
        ]
        prefixes = [
            f"{name}=" * (column in layout.flags)
            for column, name in zip(layout.labels, names, strict=True)
        ]
    parts = list(map(_prefixed, map(binned, found, ranges), prefixes))
    choices = {"ranges": ranges} if any(ranges) else {}
    return parts, choices | ({"prefixes": prefixes} if any(prefixes) else {})


def _ranges(column: Labels, name: str, count: int | None, note: Note) -> Ranges:
    if not count:
        return []
    column = column._replace(names=["" if is_no_id(text) else text for text in column.names])
    if ranges := equal_ranges(column, count):
        note(f"column {excerpt(name)} is cut into {len(ranges)} ranges (see --bins)")
    elif _has_digits(column.names):
        others = (text for text in column.names if text and not NUMBER.fullmatch(text))
        if _is_amount(plain(name)) and (other := next(others, None)):
            cause = f"{excerpt(other)} is no plain number, such as 1234.5"
            note(Caution(f"column {excerpt(name)} is not cut into ranges: {cause}"))
        elif cause := obstacle(column):
            note(f"column {excerpt(name)} is used as it is{cause}")
    return ranges


def _prefixed(column: Labels, prefix: str) -> Labels:
    if not prefix:
        return column
    return column._replace(
        names=[text and prefix + text.removeprefix(prefix) for text in column.names]
    )
