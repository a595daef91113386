"""Which files of a folder are read, and an account of those that are not."""

import os
from collections import Counter
from pathlib import Path

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import open_binary
from subdue_dist.common.io.notes import Caution, Note
from treemine.formats.catalog import FORMATS
from treemine.formats.detect import SAMPLE_BYTES, format_by_content


def files_to_read(folder: str, format: str | None, note: Note) -> list[str]:
    """The files, at any depth and in order of name, in the given or else the commonest format."""
    files, passed_over = _walk(folder)
    if not files:
        raise InputError("the folder holds no files, or only hidden ones", folder)
    kind_of = {file: FORMATS.by_extension(file) or _extension(file) for file in files}
    kind = _choose_kind(kind_of, format)
    others = Counter(_extension(file) for file in files if kind_of[file] != kind)
    if others:
        listing = [f"{count:,} {end or 'without extension'}" for end, count in others.most_common()]
        line = f"{folder}: files of other kinds are not read (see --format): {_some(listing)}"
        hold_trees = format is None and (set(kind_of.values()) - {kind}) & FORMATS.keys()
        note(Caution(line) if hold_trees else line)
    if passed_over:
        note(
            f"{folder}: hidden, special or linked-folder entries are not read: {_some(passed_over)}"
        )
    return [file for file in files if kind_of[file] == kind]


def _choose_kind(kind_of: dict[str, str], format: str | None) -> str:
    """A file's kind is the format that its name implies, or else its extension."""
    counts = Counter(kind_of.values())
    if format:
        return max(counts, key=lambda k: (k == format, k not in FORMATS, counts[k]))
    example = {kind: file for file, kind in kind_of.items()}
    kinds = sorted(counts, key=lambda kind: (-counts[kind], kind not in FORMATS))
    readable = (k for k in kinds if k in FORMATS or _starts_like_trees(example[k]))
    return next(readable, kinds[0])


def _extension(path: str) -> str:
    return Path(path.lower().removesuffix(".gz")).suffix


def _starts_like_trees(path: str) -> bool:
    with open_binary(path) as file:
        return format_by_content(file.read(SAMPLE_BYTES)) is not None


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
