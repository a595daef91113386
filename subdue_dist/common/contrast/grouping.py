"""Where the classes come from: several inputs, subfolders, ids, a table, or the input itself."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.classes import MOST_CLASSES, Classes, Group
from subdue_dist.common.contrast.class_table import classes_by_id, read_class_table
from subdue_dist.common.contrast.options import ClassOptions
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import folder_entries, is_path
from subdue_dist.common.io.notes import Caution, Note, excerpt, excerpts


class Sample(NamedTuple):
    """The examples that are compared."""

    classes: Classes
    positions: NDArray[np.intp]
    """Where each stands in the input."""
    mean_sizes: dict[str, float]
    names: tuple[str, ...] | None
    """Those of all the input's examples, if it has any."""


def as_groups(source: Any, options: ClassOptions, note: Note) -> list[Group] | None:
    """A group for each item of a dictionary, each of several paths, or each subfolder."""
    if isinstance(source, Mapping):
        return [Group(str(name), part) for name, part in source.items()]
    paths = source if isinstance(source, list | tuple) and source else [source]
    has_own = options.classes is not None or options.class_from_id is not None
    if has_own or not all(map(is_path, paths)):
        return None
    if len(paths) == 1:
        paths = _subfolders(paths[0], note)
    if len(paths) < 2:
        return None
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their names)
    if len(set(whole)) < len(whole):
        raise UsageError("each path is a class, so none may be given twice")
    short = [path.name if path.is_dir() else path.name.split(".")[0] for path in whole]
    names = short if len(set(short) - {""}) == len(short) else list(map(os.fspath, paths))
    note(f"each path is a class: {excerpts(names)}")
    return list(map(Group, names, paths))


def choose_sample(
    own: Sequence[str] | None,
    names: tuple[str, ...] | None,
    sizes: NDArray[np.integer],
    options: ClassOptions,
    note: Note,
) -> Sample:
    """`own`, `names` and `sizes` have the input's class, id and size of each example."""
    given = _given_classes(own, names, len(sizes), options, note)
    if lacking := sum(name is None for name in given):
        remark = f"{lacking:,} of {len(given):,} examples have no class, and are left out"
        note(Caution(remark) if options.class_from_id is None else remark)
    if options.between is not None:
        known, wanted = Classes.of(given).names, options.between
        parts = [part.strip() for part in wanted.split(",")] if isinstance(wanted, str) else wanted
        kept = {known[class_code(known, name, "--between")] for name in parts}
        given = [name if name in kept else None for name in given]
    found, codes = Classes.of(given)
    if not 2 <= len(found) <= MOST_CLASSES:
        raise UsageError(
            f"contrast needs from 2 to {MOST_CLASSES} classes, and the examples have {len(found):,}"
            + (f": {excerpts(found)}" if found else "")
        )
    if len({name.casefold() for name in found}) < len(found):
        note(Caution(f"classes that differ only in letter case are kept apart: {excerpts(found)}"))
    positions = np.flatnonzero(codes >= 0)
    classes = Classes(found, codes[positions])
    means = np.bincount(classes.codes, sizes[positions]) / classes.sizes
    return Sample(classes, positions, dict(zip(found, means.tolist(), strict=True)), names)


def class_code(names: Sequence[str], name: object, option: str) -> int:
    if str(name) not in names:
        known = f"the classes are {excerpts(names)}"
        raise UsageError(f"{option}: no example has the class {excerpt(name)}; {known}")
    return names.index(str(name))


def _given_classes(
    own: Sequence[str] | None,
    names: tuple[str, ...] | None,
    count: int,
    options: ClassOptions,
    note: Note,
) -> Sequence[str | None]:
    given = options.classes
    if options.class_from_id is not None:
        return _from_ids(names, options.class_from_id)
    if is_path(given):
        return read_class_table(given, names, count, note)
    if isinstance(given, Mapping):
        by_id = {str(id_): _class_text(name) for id_, name in given.items()}
        return classes_by_id(by_id, names or tuple(map(str, range(count))), count, note)
    if given is not None:
        listed = list(map(_class_text, given)) if isinstance(given, Iterable) else []
        if len(listed) != count:
            raise UsageError(f"classes must have one item for each of the {count:,} examples")
        return listed
    if own is None:
        from_id = f", or --class-from-id if ids such as {excerpt(names[0])} tell" if names else ""
        raise UsageError(
            "the input gives its examples no classes: give one path for each class, a folder with "
            f"one subfolder for each, or --classes TABLE.csv{from_id}"
        )
    return own


def _class_text(value: object) -> str | None:
    """pandas writes a gap as NaN or NA."""
    return None if str(value) in ("nan", "<NA>") or value is None else str(value)


def _from_ids(names: tuple[str, ...] | None, expression: str) -> list[str | None]:
    if not names:
        raise UsageError("--class-from-id: the input gives its examples no ids")
    compiled = re.compile(expression)
    matches = map(compiled.search, names)
    classes = [(match[min(compiled.groups, 1)] or None) if match else None for match in matches]
    if not any(classes):
        raise UsageError(f"--class-from-id finds nothing in any id, such as {excerpt(names[0])}")
    return classes


def _subfolders(folder: Any, note: Note) -> list[Path]:
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises if the name is too long)
        return []
    entries = [entry for entry in folder_entries(folder) if not entry.name.startswith((".", "__"))]
    folders = [entry for entry in entries if entry.is_dir()]
    if len(folders) > 1 and (files := [entry.name for entry in entries if not entry.is_dir()]):
        note(Caution(f"{folder}: files outside its subfolders are not read: {excerpts(files)}"))
    return folders
