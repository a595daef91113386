"""A short piece of the user's input with some parts marked, for a report, the API or a page."""

from collections.abc import Iterable
from typing import NamedTuple

MOST_LETTERS, MOST_LINES = 400, 8
_LONGEST_SEGMENT, _CONTEXT = 160, 70
_LETTERS_IN_FULL, _LINES_IN_FULL = 1500, 12
_GAP = "…"


class Segment(NamedTuple):
    text: str
    is_marked: bool = False


class Excerpt(NamedTuple):
    """A quotation of the input. Its text is the user's own, so escape it for a page or terminal."""

    place: str
    """Such as `src/Main.java:12` or `tree 7`."""
    segments: tuple[Segment, ...]
    in_full: tuple[Segment, ...] = ()
    """The same without gaps, if there are any and a page has room for what they stand for."""

    def __str__(self) -> str:
        return "".join(f"«{text}»" if is_marked else text for text, is_marked in self.segments)


def shortened(pieces: Iterable[tuple[str, bool]], place: str = "") -> Excerpt:
    """Keep the marked pieces, from the first on, with some of the text around each."""
    runs: list[tuple[list[str], bool]] = []
    for text, is_marked in pieces:
        if runs and not is_marked and not runs[-1][1]:
            runs[-1][0].append(text)
        elif text:
            runs.append(([text], is_marked))
    segments, letters, breaks = [], MOST_LETTERS, MOST_LINES - 1
    for index, (texts, is_marked) in enumerate(runs):
        whole = "".join(texts)
        text = _cut(whole, is_marked or index > 0, is_marked or index < len(runs) - 1)
        fitting = "\n".join(text[:letters].split("\n")[: breaks + 1])
        segments += [Segment(fitting, is_marked)] * bool(fitting)
        if fitting != text:
            segments.append(Segment(f" {_GAP}"))
            break
        letters, breaks = letters - len(text), breaks - text.count("\n")
    full = [Segment("".join(texts), is_marked) for texts, is_marked in runs]
    text = "".join(segment.text for segment in full)
    has_room = len(text) <= _LETTERS_IN_FULL and text.count("\n") < _LINES_IN_FULL
    return Excerpt(place, tuple(segments), tuple(full) if has_room and full != segments else ())


def _cut(text: str, keeps_start: bool, keeps_end: bool) -> str:
    is_inner = keeps_start and keeps_end
    if len(text) <= (_LONGEST_SEGMENT if is_inner else _CONTEXT) and text.count("\n") < 4:
        return text
    start = text[:_CONTEXT].split("\n")[0] if keeps_start or not keeps_end else ""
    end = text[-_CONTEXT:].split("\n")[-1] if keeps_end else ""
    # A cut falls between words where it can.
    if len(start) == _CONTEXT:
        start = start.rpartition(" ")[0] or start
    if len(end) == _CONTEXT:
        end = end.partition(" ")[2] or end
    return f"{start.rstrip()} " * bool(start or is_inner) + _GAP + f" {end.lstrip()}" * keeps_end
