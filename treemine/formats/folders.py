"""Which files of a folder are read, and an account of those that are not."""

import os
import re
from collections import Counter
from functools import cache
from pathlib import Path

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import open_binary
from subdue_dist.common.io.notes import Note
from treemine.formats.catalog import FORMATS
from treemine.formats.code.languages import CODE
from treemine.formats.detect import SAMPLE_BYTES, format_by_content

_JSON = {"json", "jsonl"}
_BUILD_FILES = (
    *("pom.xml", "build.gradle", "build.gradle.kts", "build.xml", "go.mod", "Cargo.toml"),
    *("package.json", "tsconfig.json", "CMakeLists.txt", "meson.build", "configure.ac"),
    *("pyproject.toml", "setup.py"),
)
_FOREIGN = re.compile(r"(^|/)(node_modules/|vendor/(?=.*\.go$))|\.min\.js$")


def files_to_read(folder: str, format: str | None, note: Note) -> tuple[list[str], str | None]:
    """The files to read, at any depth and in order of name, and their language if they are code."""
    files, passed_over = _walk(folder)
    if not files:
        raise InputError("the folder holds no files, or only hidden ones", folder)
    kind_of = {file: FORMATS.by_extension(file) or _extension(file) for file in files}
    # Both C and C++ call their headers .h.
    if format == "cpp" or (not format and _is_mostly_cpp(kind_of)):
        kind_of |= {file: "cpp" for file in files if _extension(file) == ".h"}
    language = format if format in CODE else None if format else _language(folder, kind_of)
    if language and language in kind_of.values():
        kinds = {language}
        files, foreign = _own_code(folder, files)
        if foreign:
            note(f"{folder}: dependencies and minified files are not read: {_some(foreign)}")
        if not (count := sum(kind_of[file] in kinds for file in files)):
            raise InputError("all of its code is dependencies or minified", folder)
        note(f"{folder}: reading {count:,} of {len(files):,} files, as {FORMATS[language].title}")
    else:
        kinds = _choose_kinds(folder, kind_of, format)
    others = Counter(_extension(file) for file in files if kind_of[file] not in kinds)
    if others:
        listing = [f"{count:,} {end or 'without extension'}" for end, count in others.most_common()]
        note(f"{folder}: files of other kinds are not read (see --format): {_some(listing)}")
    if passed_over:
        note(
            f"{folder}: hidden, special or linked-folder entries are not read: {_some(passed_over)}"
        )
    return [file for file in files if kind_of[file] in kinds], language


def _is_mostly_cpp(kind_of: dict[str, str]) -> bool:
    counts = Counter(kind for file, kind in kind_of.items() if _extension(file) != ".h")
    return counts["cpp"] > counts["c"]


def _language(folder: str, kind_of: dict[str, str]) -> str | None:
    """The commonest language, if the folder has a build file or no data format is as common."""
    counts = Counter(kind_of[file] for file in _own_code(folder, list(kind_of))[0])
    if not (languages := sorted(CODE.intersection(counts))):
        return None
    language = max(languages, key=counts.__getitem__)
    data = (count for kind, count in counts.items() if kind in FORMATS and kind not in CODE)
    is_project = any(Path(folder, name).is_file() for name in _BUILD_FILES)
    return language if is_project or counts[language] > max(data, default=0) else None


def _own_code(folder: str, files: list[str]) -> tuple[list[str], list[str]]:
    """The files that the project's authors wrote, and the folders and files of the others."""
    own, foreign = [], set()
    for file in files:
        inside = file[len(folder) :].lstrip("/")
        if found := _FOREIGN.search(inside):
            foreign.add(inside[: found.end()])
        else:
            own.append(file)
    return own, sorted(foreign)


def _choose_kinds(folder: str, kind_of: dict[str, str], format: str | None) -> set[str]:
    """A file's kind is the format that its name implies, or else its extension."""
    counts = Counter(kind_of.values())
    example = {kind: file for file, kind in kind_of.items()}
    format_of = cache(lambda kind: kind if kind in FORMATS else _by_content(example[kind]))
    kinds = sorted(counts, key=lambda kind: (-counts[kind], kind not in FORMATS))
    if format == "rows" and (stored := {".csv", ".tsv"} & set(kinds) or _JSON & set(kinds)):
        return stored
    if format:
        main = max(kinds, key=lambda kind: (kind == format, kind not in FORMATS))
    else:
        main = next((kind for kind in kinds if kind not in CODE and format_of(kind)), kinds[0])
    chosen = {main}
    if main not in FORMATS and (found := format or format_of(main)):
        # The parts of one data set may differ in their extension, as `wsj.00` and `wsj.01` do.
        chosen |= {kind for kind in kinds if format_of(kind) == found}
    if not format and {format_of(kind) for kind in chosen} & _JSON:
        chosen |= _JSON
    # Pages come with scripts, and data sets with the programs that made them.
    rivals = [kind for kind in kinds if kind in FORMATS.keys() - chosen - CODE]
    if not format and rivals:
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
