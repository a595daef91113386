"""Writing a forest, in full or not at all."""

import os
from typing import Unpack

from subdue_dist.runtime.errors import UsageError
from subdue_dist.runtime.files import check_writable, output_file
from treemine.forest import Forest, label_table
from treemine.formats import catalog
from treemine.formats.loading import load_forest
from treemine.formats.options import Note, ReadKeywords, ReadOptions, Source, ignore
from treemine.formats.quoting import quote_label

FilePath = str | os.PathLike[str]


def convert(
    source: Source,
    destination: FilePath,
    *,
    to: str | None = None,
    label_table: FilePath | None = None,
    note: Note = ignore,
    **reading: Unpack[ReadKeywords],
) -> None:
    """Read trees and write them in the format `to`, or the one that the destination's name implies.

    With `label_table`, labels are written as numbers from 1, and that CSV file gives their meaning.
    """
    _writable_format(destination, to)
    files = [source] if isinstance(source, str | os.PathLike) else source
    _refuse_overwriting(files if isinstance(files, list) else [], [destination, label_table])
    check_writable(destination)
    check_writable(label_table)
    forest = load_forest(source, ReadOptions(**reading), note)
    if label_table is None:
        save_forest(forest, destination, to, note)
        return
    with output_file(label_table) as table:
        rows = (f"{n},{quote_label(label)}\n" for n, label in enumerate(forest.labels, 1))
        table.write(("number,label\n" + "".join(rows)).encode())
        save_forest(_numbered(forest), destination, to, note)


def save_forest(
    forest: Forest, path: FilePath, format: str | None = None, note: Note = ignore
) -> None:
    """Write the labels and the shape exactly, or refuse. `note` hears of ids that are lost."""
    pieces = _writable_format(path, format).code().write(forest, note)
    with output_file(path) as file:
        file.writelines(piece.encode() for piece in pieces)


def _writable_format(path: FilePath, name: str | None) -> catalog.Format:
    name = name or catalog.format_by_name(os.fspath(path))
    choices = ", ".join(catalog.WRITABLE)
    if name is None:
        raise UsageError(f"{path}: the name implies no format; give --to with one of {choices}")
    if name not in catalog.WRITABLE:
        raise UsageError(f"{path}: {name} cannot be written; choose from {choices}")
    return catalog.named(name)


def _refuse_overwriting(inputs: list[Source], outputs: list[FilePath | None]) -> None:
    """What a reader leaves out, such as text or branch lengths, would be gone for good."""
    taken = {os.path.realpath(path) for path in inputs if isinstance(path, str | os.PathLike)}
    for path in outputs:
        if path is not None and path != "-":
            if os.path.realpath(path) in taken:
                raise UsageError(f"{path} is given twice; write to a file of its own")
            taken.add(os.path.realpath(path))


def _numbered(forest: Forest) -> Forest:
    numbers = [str(number) for number in range(1, len(forest.labels) + 1)]
    return Forest(*label_table(numbers, forest.label), forest.parent, forest.origin)
