"""How a label looks: its colour, and its text made safe to show."""

from pathlib import Path
from unicodedata import east_asian_width

from subdue_dist.common.io.files import STANDARD_STREAM, PathName
from subdue_dist.common.io.terminal import printable

# Paul Tol's "light" scheme: distinct to colour-blind readers, and pale enough for black text.
PALETTE = (
    "#77aadd",
    "#ee8866",
    "#eedd88",
    "#ffaabb",
    "#99ddff",
    "#44bb99",
    "#bbcc33",
    "#aaaa00",
    "#dddddd",
)
LONGEST = 1000
"""Characters of a label or id in a tooltip or table."""


def colour(label: str) -> str:
    """Depends on the label alone. Labels in a series, such as 0, 1, 2, differ in colour."""
    return PALETTE[int.from_bytes(label.encode(errors="surrogatepass")) % len(PALETTE)]


def shown(text: object, most: int = LONGEST) -> str:
    """Invisible characters are spelled out, and a long text loses its middle."""
    whole = str(text)
    if len(whole) > most:
        whole = f"{whole[: most - most // 3 - 1]}…{whole[len(whole) - most // 3 :]}"
    return printable(whole)


def id_text(id_: object) -> str:
    """A number is marked, to tell it from a label."""
    return f"#{id_}" if isinstance(id_, int) else str(id_)


def file_name(path: PathName) -> str:
    """A page gets passed on, so it names no folder."""
    return "standard input" if path == STANDARD_STREAM else Path(path).name or str(path)


def wide_letters(text: str) -> int:
    """How many letters take two columns, as Chinese ones do."""
    return sum(east_asian_width(letter) in "WF" for letter in text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
