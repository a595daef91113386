"""Which format a file or folder is in, from its name and its first lines."""

import glob
import os
import re
from collections import Counter
from pathlib import Path

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName, folder_entries
from subdue_dist.formats.catalog import FORMATS
from subdue_dist.formats.foreign import ADVICE, foreign_format
from subdue_dist.formats.source import Source

SHARD_CATALOGUE = "catalogue.shard"
_TOLD_BY_CONTENT = ("subdue", "gspan")
"""Files of either format go by the extensions of both."""
_COMMENTS = re.compile(r"(?>(\s+|(%|//|#)[^\r\n]*)*)")
_OPENINGS = (
    (r"t[ \t]+#", "gspan"),
    (r"(XP|XN|PS|S)[ \t]*(#|%|//|[\r\n]|$)", "subdue"),
    (r"<(\?xml|!|graphml)", "graphml"),
    (r'\[\s*([\]\[{]|$)|\{\s*["}]', "node-link"),
    (r'graph\s*\[|(Creator|Version)\s+["\d]', "gml"),
    (r"t[ \t]+\d[^\r\n]*[\r\n]\s*v[ \t]", "gspan"),
    (r"(?i)@?(prefix +[\w.-]*:|base) *<", "turtle"),
    (r"(<[^\s>]+>|_:\S+)[ \t]+<[^\s>]+>[ \t].*\.[ \t]*(\r|\n|$)", "turtle"),
)
_MOLFILE = re.compile(rb"(.*\n){3}[ \d]{6}.*V[23]000")
TABLE_SUFFIXES = (".csv", ".tsv", ".parquet")
_EDGE_WITH_DICTIONARY = re.compile(r"[^\r\n{]* \{(\}|'[^\r\n]*\})([\r\n]|$)")
_RECORD = re.compile(r"v[ \t]|[deu][ \t]+\S+[ \t]+\S+[ \t]+\S")
_QUOTED = re.compile(r'"[^"]*"')
_SAMPLE_LINES = 100


def plain_name(path: PathName) -> Path:
    """The file's name in lower case, without `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz"))


def file_format(source: Source) -> str:
    if source.head.startswith(b"SQLite format 3\0"):
        return "sqlite"
    if source.is_table:
        return "parquet"
    if cause := foreign_format(source.head, plain_name(source.path).suffix):
        raise source.error(f"the file is {cause}")
    named = FORMATS.by_extension(source.path)
    if named and named not in _TOLD_BY_CONTENT:
        return named
    if _MOLFILE.match(source.head):
        return "sdf"
    opening = _COMMENTS.sub("", source.head.decode("utf-8-sig", "replace"), count=1)
    for pattern, format in _OPENINGS:
        if re.match(pattern, opening):
            return format
    if not named and _EDGE_WITH_DICTIONARY.match(opening):
        return "edgelist"
    if named or _RECORD.match(opening) or not opening:
        return named or "subdue"
    if not _is_table(opening):
        cause = f"the file is in no known format, and its lines are no table; {ADVICE}"
        raise source.error(f"{cause}, or name its format with --format")
    return "csv"


def _is_table(text: str) -> bool:
    """Whether some delimiter cuts most of the first lines into equally many cells."""
    lines = [line for line in text.splitlines()[:_SAMPLE_LINES] if not _COMMENTS.fullmatch(line)]
    lines = [_QUOTED.sub("cell", line) for line in lines]
    for delimiter in ("\t", ";", ",", "|", None):
        widths = Counter(len(line.rstrip(" \t;,|").split(delimiter)) for line in lines)
        if any(width > 1 and 2 * count > len(lines) for width, count in widths.items()):
            return True
    return False


def holds_shards(path: PathName) -> bool:
    return os.path.isfile(Path(path, SHARD_CATALOGUE))  # noqa: PTH113


def folder_format(folder: Path) -> str:
    if holds_shards(folder):
        return "shards"
    names = [plain_name(path).name for path in files_in(folder)]
    if any(name.endswith("_a.txt") for name in names):
        return "tu"
    if any(name.endswith(TABLE_SUFFIXES) for name in names):
        return "tables"
    raise InputError("the folder holds neither CSV tables nor a TU data set's NAME_A.txt", folder)


def partition_files(path: PathName) -> list[Path]:
    """`graph.g.part1` and so on, as C's mpi_subdue takes them, if there is no `graph.g`."""
    if path == "-" or os.path.lexists(path):
        return []
    prefix = f"{Path(path).name}.part"
    found = Path(path).parent.glob(f"{glob.escape(prefix)}[1-9]*")
    numbers = {int(end) for part in found if (end := part.name.removeprefix(prefix)).isdecimal()}
    if gaps := set(range(1, len(numbers) + 1)) - numbers:
        raise InputError(
            f"{prefix}{min(gaps)} is missing, though {prefix}{max(numbers)} exists", path
        )
    return [Path(f"{path}.part{number}") for number in sorted(numbers)]


def files_in(folder: Path) -> list[Path]:
    """The folder's files, less hidden ones and the lock files of office programs."""
    paths = folder_entries(folder)
    return [path for path in paths if not path.name.startswith((".", "~$")) and path.is_file()]
