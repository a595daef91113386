"""Inputs whose examples get their class from the group that they come in."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from subdue_dist.common.classes import Group
from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import folder_entries, is_path, path_text
from subdue_dist.formats.assemble import concatenate
from subdue_dist.formats.catalog import FOLDER_FORMATS
from subdue_dist.formats.detect import files_in, folder_format
from subdue_dist.model.graph import Graph


def is_folder_of_graphs(source: Any, format: str | None) -> bool:
    """Whether each of its files is an input. The files of some folders make one input together."""
    if not (is_path(source) and os.path.isdir(source)):  # noqa: PTH112
        return False
    if format is not None:
        return format not in FOLDER_FORMATS
    with suppress(InputError):
        return not folder_format(Path(source))
    return True


def file_by_file(group: Group, format: str | None) -> list[Group]:
    """A folder of graphs gives a group for each file in it, at any depth."""
    if not is_folder_of_graphs(group.source, format):
        return [group]
    if not (files := list(_files_below(Path(group.source)))):
        raise InputError("the folder holds no files, or only hidden ones", group.source)
    return [Group(group.name, file) for file in files]


def joined_groups(groups: Sequence[Group], graphs: Sequence[Graph]) -> Graph:
    """An example from a file is named after it."""
    return concatenate(list(map(_in_group, groups, graphs)))


def _in_group(group: Group, graph: Graph) -> Graph:
    count, names = graph.example_count, graph.example_names
    if is_path(group.source):
        file = path_text(group.source)
        inner = names or range(1, count + 1)
        names = (file,) if count == 1 else tuple(f"{file}:{name}" for name in inner)
    classes = graph.classes if group.name is None else (group.name,) * count
    return replace(graph, classes=classes, example_names=names)


def _files_below(folder: Path) -> Iterator[Path]:
    yield from files_in(folder)
    for entry in folder_entries(folder):
        if entry.is_dir() and not entry.is_symlink() and not entry.name.startswith((".", "__")):
            yield from _files_below(entry)
