"""Finds the keys of tables that declare none, from the names of their columns."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.csv_file import plain
from subdue_dist.common.io.notes import Caution, Note
from subdue_dist.formats.tables.relational import ForeignKey, Relation, whole

_MOST_WORDS = 8
_KEY_ENDINGS = ("id", "key", "code", "no", "number")
_LOOKS_LIKE_ID = re.compile(r"(^|[\W_])(?i:id)$|[a-z0-9](Id|ID)$")
_LOOKS_LIKE_AGENT = re.compile(r"[\W_](?i:by)$|[a-z]By$")
_NOBODY = {"0", "-1"}


def infer_keys(
    new: Sequence[Relation], tables: Sequence[Relation], asked: Iterable[str], note: Note
) -> None:
    """Add to what the `new` tables declare, and leave out the ids that lead nowhere."""
    for table in new:
        table.key = table.key or _key_by_name(table)
    keyed = [table for table in tables if len(table.key) == 1]
    for table in new:
        table.key = table.key or _leading_id(table, keyed)
    keyed = [table for table in tables if len(table.key) == 1]
    for request in [asked] if isinstance(asked, str) else asked:
        _set_foreign_key(request, tables, keyed)
    for table in new:
        _add_foreign_keys(table, keyed)
    _drop_stray_ids(new, tables, note)


def _set_foreign_key(request: str, tables: Sequence[Relation], keyed: Sequence[Relation]) -> None:
    """Follow `TABLE.COLUMN=TARGET`. Without a target, the column is left out."""
    place, equals, target_name = request.rpartition("=")
    places = {f"{table.name}.{name}": (table, name) for table in tables for name in table.columns}
    if not equals or place not in places:
        raise UsageError(f"--foreign-key takes TABLE.COLUMN=TABLE, and {request!r} names no column")
    table, column = places[place]
    table.foreign_keys = [known for known in table.foreign_keys if column not in known.columns]
    if not target_name:
        table.left_out.add(column)
    elif target := next((other for other in keyed if other.name == target_name), None):
        table.foreign_keys.append(ForeignKey((column,), target.name, target.key))
    else:
        raise UsageError(f"--foreign-key: no table {target_name!r} has a key of one column")


def _add_foreign_keys(table: Relation, targets: Sequence[Relation]) -> None:
    declared = {column for foreign in table.foreign_keys for column in foreign.columns}
    others = [target for target in targets if target is not table]
    for column in table.columns:
        if column in declared or column in table.left_out:
            continue
        if (column,) == table.key:  # a table that extends another shares its key
            is_own = plain(column) in _key_names(table.name)
            target = None if is_own else _by_ending(column, others)
        else:
            target = (
                _by_ending(column, targets)
                or _by_name(table, column, others)
                or _by_values(table, column, targets)
            )
        if target:
            table.foreign_keys.append(ForeignKey((column,), target.name, target.key))
    order = list(table.columns)
    table.foreign_keys.sort(key=lambda foreign: order.index(foreign.columns[0]))


def _drop_stray_ids(new: Sequence[Relation], tables: Sequence[Relation], note: Note) -> None:
    referenced = {
        (foreign.table, column)
        for table in tables
        for foreign in table.foreign_keys
        for column in foreign.referenced
    }
    for table in new:
        for column in table.value_columns():
            is_key = column in table.key or (table.name, column) in referenced
            if _is_id(table, column) and not is_key:
                line = f"table {table.name}: {column} is left out, as an id of no table here"
                note(Caution(f"{line} (see --foreign-key)"))
                table.left_out.add(column)


@cache
def _stems(table_name: str) -> set[str]:
    """The table's name, and each singular of which it could be the plural."""
    name = plain(table_name)
    forms = {name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name)}
    return (forms | {"person"} if name == "people" else forms) - {""}


@cache
def _key_names(table_name: str) -> set[str]:
    return {stem + ending for stem in _stems(table_name) for ending in _KEY_ENDINGS}


def _key_by_name(table: Relation) -> tuple[str, ...]:
    for names in ({"id"}, _key_names(table.name), {*_KEY_ENDINGS, *_stems(table.name)}):
        for column in table.columns:
            if plain(column) in names and (names == {"id"} or table.is_unique([column])):
                return (column,)
    return ()


def _leading_id(table: Relation, keyed: Sequence[Relation]) -> tuple[str, ...]:
    """A first column such as `emp_id`, unless it is another table's."""
    for column in list(table.columns)[:1]:
        if _LOOKS_LIKE_ID.search(column) and table.is_unique([column]):
            is_foreign = _by_ending(column, keyed) or _by_name(table, column, keyed)
            has_twin = sum(bool(_LOOKS_LIKE_ID.search(name)) for name in table.columns) == 2
            is_link = has_twin and len(table.columns) == 2
            return () if is_foreign or is_link else (column,)
    return ()


def _by_ending(column: str, targets: Sequence[Relation]) -> Relation | None:
    """`customer_id` and `billingCustomerId` lead to `customers`. The longest match wins."""
    words = [plain(word) for word in re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", column)]
    endings = ("".join(words[start:]) for start in range(len(words))[-_MOST_WORDS:])
    return next((t for ending in endings for t in targets if ending in _key_names(t.name)), None)


def _by_name(table: Relation, column: str, targets: Sequence[Relation]) -> Relation | None:
    """A column named as a table or as its key leads there, if its values are among the keys."""
    for target in targets:
        names = _stems(target.name) | ({plain(target.key[0])} - set(_KEY_ENDINGS))
        if plain(column) in names and _holds(target, table, column):
            return target
    return None


def _by_values(table: Relation, column: str, targets: Sequence[Relation]) -> Relation | None:
    """An id such as `manager_id` leads to the only table that has all its values as keys.

    Any table that numbers its rows has small numbers as keys, so these alone prove nothing.
    """
    if not _is_id(table, column) or plain(column) == "id":
        return None
    is_keyed = len(table.key) == 1
    if (
        plain(column) in ("parentid", "managerid")
        and is_keyed
        and _holds(table, table, column, True)
    ):
        return table
    values = filter(None, table.columns[column].names)
    is_numbered = all(whole(name).lstrip("-").isdigit() for name in values)
    candidates = [target for target in targets if _holds(target, table, column, not is_numbered)]
    is_agent = _LOOKS_LIKE_AGENT.search(column)
    if len(candidates) > 1 or (candidates and is_numbered and not (is_agent and len(targets) == 1)):
        option = f"--foreign-key {table.name}.{column}="
        raise InputError(
            f"table {table.name}: {column} could refer to "
            f"{', '.join(candidate.name for candidate in candidates)} or no table here; "
            f"say which with {option}{candidates[0].name}, or leave it out with {option}"
        )
    return candidates[0] if candidates else None


def _is_id(table: Relation, column: str) -> bool:
    """`created_by` is one if it holds numbers."""
    if _LOOKS_LIKE_AGENT.search(column):
        return all(whole(name).isdigit() for name in table.columns[column].names if name)
    return bool(_LOOKS_LIKE_ID.search(column))


def _holds(target: Relation, table: Relation, column: str, mostly: bool = False) -> bool:
    """Whether the target has all the column's values as keys, or `mostly` more than half."""
    values = set(table.columns[column].names) - {""}
    keys = set(target.columns[target.key[0]].names)
    strays = set(map(whole, values - keys)) - keys
    is_whole = strays <= _NOBODY and len(strays) < len(values)
    return is_whole or (mostly and 2 * len(strays) < len(values))
