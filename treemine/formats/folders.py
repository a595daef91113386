"""Which files of a folder are read, and an account of those that are not."""

import os
from collections import Counter
from functools import cache
from pathlib import Path

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import open_binary
from subdue_dist.common.io.notes import Note
from treemine.formats.catalog import FORMATS
from treemine.formats.detect import SAMPLE_BYTES, format_by_content

_JSON = {"json", "jsonl"}


def files_to_read(folder: str, format: str | None, note: Note) -> list[str]:
    """The files, at any depth and in order of name, in the given or else the only format."""
    files, passed_over = _walk(folder)
    if not files:
        raise InputError("the folder holds no files, or only hidden ones", folder)
    kind_of = {file: FORMATS.by_extension(file) or _extension(file) for file in files}
    kinds = _choose_kinds(folder, kind_of, format)
    others = Counter(_extension(file) for file in files if kind_of[file] not in kinds)
    if others:
        listing = [f"{count:,} {end or 'without extension'}" for end, count in others.most_common()]
        note(f"{folder}: files of other kinds are not read (see --format): {_some(listing)}")
    if passed_over:
        note(
            f"{folder}: hidden, special or linked-folder entries are not read: {_some(passed_over)}"
        )
    return [file for file in files if kind_of[file] in kinds]


def _choose_kinds(folder: str, kind_of: dict[str, str], format: str | None) -> set[str]:
    """A file's kind is the format that its name implies, or else its extension."""
    counts = Counter(kind_of.values())
    example = {kind: file for file, kind in kind_of.items()}
    format_of = cache(lambda kind: kind if kind in FORMATS else _by_content(example[kind]))
    kinds = sorted(counts, key=lambda kind: (-counts[kind], kind not in FORMATS))
    if format:
        main = max(kinds, key=lambda kind: (kind == format, kind not in FORMATS))
    else:
        main = next(filter(format_of, kinds), kinds[0])
    chosen = {main}
    if main not in FORMATS and (found := format or format_of(main)):
        # The parts of one data set may differ in their extension, as `wsj.00` and `wsj.01` do.
        chosen |= {kind for kind in kinds if format_of(kind) == found}
    if not format and {format_of(kind) for kind in chosen} & _JSON:
        chosen |= _JSON
    if not format and (rivals := [kind for kind in kinds if kind in FORMATS.keys() - chosen]):
        listing = ", ".join(f"{counts[kind]:,} {format_of(kind)}" for kind in [main, *rivals])
        cause = f"the folder holds files in several formats ({listing}): choose one with --format"
        raise InputError(cause, folder)
    return chosen


def _extension(path: str) -> str:
    return Path(path.lower().removesuffix(".gz")).suffix


def _by_content(path: str) -> str | None:
    with open_binary(path) as file:
        return format_by_content(file.read(SAMPLE_BYTES))


def _walk(folder: str) -> tuple[list[str], list[str]]:
    files, passed_over, pending = [], [], [folder]
    while pending:
        try:
            entries = list(os.scandir(pending.pop()))
        except OSError as fault:
            raise InputError(f"cannot list the folder: {fault.strerror}", fault.filename) from None
        for entry in entries:
            is_hidden = entry.name.startswith(".") or entry.name in ("__pycache__", "__MACOSX")
            if not is_hidden and entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)
            elif not is_hidden and Path(entry.path).is_file():
                files.append(entry.path)
            else:
                passed_over.append(os.path.relpath(entry.path, folder))
    return sorted(files), sorted(passed_over)


def _some(items: list[str], most: int = 6) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
