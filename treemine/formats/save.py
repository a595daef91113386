"""Writing a forest, in full or not at all."""

from dataclasses import dataclass, field

from subdue_dist.common.io.csv_file import csv_lines
from subdue_dist.common.io.files import PathName, check_apart, check_writable, output_file
from subdue_dist.common.io.notes import Note, unasked
from subdue_dist.common.options import public
from treemine.formats.catalog import FORMATS
from treemine.formats.load import load_forest
from treemine.formats.options import ConvertOptions, ReadOptions, Source
from treemine.model.forest import Forest, label_table


@dataclass(frozen=True)
class _Convert(ConvertOptions):
    source: Source
    destination: PathName
    note: Note = field(default=unasked, kw_only=True)


@public(_Convert)
def convert(call: _Convert) -> None:
    """Read trees and write them in another format."""
    source, destination, to, note = call.source, call.destination, call.to, call.note
    label_table = call.label_table
    FORMATS.for_output(destination, to)
    inputs = source if isinstance(source, list) else [source]
    check_apart(destination, inputs, folders=True)
    check_apart(label_table, [*inputs, destination], folders=True)
    check_writable(destination)
    check_writable(label_table)
    forest = load_forest(source, call.only(ReadOptions), note)
    if label_table is None:
        save_forest(forest, destination, to, note)
        return
    with output_file(label_table) as table:
        lines = csv_lines(("number", "label"), enumerate(forest.labels, 1))
        table.write("".join(lines).encode())
        save_forest(_numbered(forest), destination, to, note)


def save_forest(
    forest: Forest, path: PathName, format: str | None = None, note: Note = unasked
) -> None:
    """Write the labels and the shape exactly, or refuse. `note` hears of ids that are lost."""
    pieces = FORMATS.writer(FORMATS.for_output(path, format))(forest, note)
    with output_file(path) as file:
        file.writelines(piece.encode() for piece in pieces)
    if forest.classes:
        note("the trees' classes are not written")
    note(f"wrote {path}: trees {forest.n_trees:,}, nodes {forest.n_nodes:,}")


def _numbered(forest: Forest) -> Forest:
    numbers = [str(number) for number in range(1, len(forest.labels) + 1)]
    return Forest.unchecked(*label_table(numbers, forest.label), forest.parent, forest.origin)
