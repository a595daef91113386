"""Which format a file or folder is in, from its name and its first lines."""

import glob
import os
import re
from pathlib import Path

from subdue_dist.common.errors import InputError
from subdue_dist.formats.options import FilePath
from subdue_dist.formats.source import Source

SHARD_CATALOGUE = "catalogue.shard"
_BY_SUFFIX = {
    ".g": "subdue",
    ".gspan": "gspan",
    ".lg": "gspan",
    ".data": "gspan",
    ".csv": "csv",
    ".tsv": "tsv",
    ".graphml": "graphml",
    ".gml": "gml",
    ".json": "subdue-json",
}
_COMMENTS = re.compile(r"(?>(\s+|(%|//|#)[^\r\n]*)*)")
_OPENINGS = (
    (r"t[ \t]+#", "gspan"),
    (r"(XP|XN|PS|S)[ \t]*(#|%|//|[\r\n]|$)", "subdue"),
    (r"<(\?xml|!|graphml)", "graphml"),
    (r'\[\s*([\]\[{]|$)|\{\s*["}]', "node-link"),
    (r'graph\s*\[|(Creator|Version)\s+["\d]', "gml"),
    (r"t[ \t]+\d[^\r\n]*[\r\n]\s*v[ \t]", "gspan"),
)
_EDGE_WITH_DICTIONARY = re.compile(r"[^\r\n{]* \{(\}|'[^\r\n]*\})([\r\n]|$)")
_RECORD = re.compile(r"v[ \t]|[deu][ \t]+\S+[ \t]+\S+[ \t]+\S")
_ADVICE = "save the graph as GraphML or as a CSV edge list"
# Each would otherwise be taken for an edge list.
_FOREIGN = {
    rb"PK\x03\x04": "a zip archive or a workbook; unpack it, or save its sheets as CSV",
    rb"\xfd7zXZ": "packed with xz; unpack it, or use gzip",
    rb"BZh91AY": "packed with bzip2; unpack it, or use gzip",
    rb"[^\0]\0[^\0]\0": "UTF-16 or not text; save it as UTF-8",
    rb"\x80[\x02-\x05]": f"a Python pickle; {_ADVICE}",
    rb"PAR1\x15": f"Parquet; {_ADVICE}",
    rb"%%MatrixMarket": f"a Matrix Market matrix; {_ADVICE}",
    rb"(?i)\*(vertices|network) ": f"in Pajek's format; {_ADVICE}",
    rb"(strict )?(di)?graph( [^\r\n{]{0,99})?\{": f"in the DOT language; {_ADVICE}",
    rb"#.*\r?\n# GMT ": f"an adjacency list; {_ADVICE}",
}


def plain_name(path: FilePath) -> Path:
    """The file's name in lower case, without `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz"))


def format_by_name(path: FilePath) -> str | None:
    name = plain_name(path)
    return "node-link" if name.name.endswith(".node-link.json") else _BY_SUFFIX.get(name.suffix)


def file_format(source: Source) -> str:
    if source.head.startswith(b"SQLite format 3\0"):
        return "sqlite"
    for opening_bytes, cause in _FOREIGN.items():
        if re.match(opening_bytes, source.head):
            raise source.error(f"the file is {cause}")
    named = format_by_name(source.path)
    if named in ("csv", "tsv", "graphml", "gml", "subdue-json", "node-link"):
        return named
    opening = _COMMENTS.sub("", source.head.decode("utf-8-sig", "replace"), count=1)
    for pattern, format in _OPENINGS:
        if re.match(pattern, opening):
            return format
    if not named and _EDGE_WITH_DICTIONARY.match(opening):
        return "edgelist"
    return named or ("subdue" if _RECORD.match(opening) or not opening else "csv")


def holds_shards(path: FilePath) -> bool:
    return os.path.isfile(Path(path, SHARD_CATALOGUE))  # noqa: PTH113


def folder_format(folder: Path) -> str:
    if holds_shards(folder):
        return "shards"
    names = [plain_name(path).name for path in files_in(folder)]
    if any(name.endswith("_a.txt") for name in names):
        return "tu"
    if any(name.endswith((".csv", ".tsv")) for name in names):
        return "tables"
    raise InputError("the folder holds neither CSV tables nor a TU data set's NAME_A.txt", folder)


def partition_files(path: FilePath) -> list[Path]:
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
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(error.strerror or str(error), folder) from None
    return [path for path in paths if not path.name.startswith((".", "~$")) and path.is_file()]
