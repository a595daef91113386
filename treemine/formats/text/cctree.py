"""CCTreeMiner's strings: `001 A,B,^,C,^,^`, labels in preorder with ^ for each step back up."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_labels
from subdue_dist.common.io.csv_file import cell_text
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.common.io.quotes import quoted, unquoted
from treemine.formats.document import Document
from treemine.formats.walks import by_node, depths_after, first_overrun, walks
from treemine.formats.writing import NOT_TEXT, refuse_labels, tree_ids
from treemine.model.forest import Forest, Name
from treemine.model.origins import Listed
from treemine.model.quoting import QUOTED, quote_label

_FIELD = rf'[ \t]*+(?:{QUOTED}[ \t]*+|\^(?=\t\[)|(?!")[^,\r\n]*+)'
_FIELDS = re.compile(rf"(?:\A|,)({_FIELD})")
# An id is told from the first word of a root's label by its digit, its quotes or a tab after it.
_ID = rf'{QUOTED}(?=[ \t])|[^\s,"0-9]*+[0-9][^\s,"]*+|[^\s,"]++(?=[ ]*+\t)'
# A line of a result file has two supports in place of an id, and may end with occurrences.
_LINE = re.compile(
    rf"""\s*+(?: //[^\r\n]*+
        | (?> (?P<supports>[0-9]++\t[0-9]++\t) | (?P<id>{_ID})[ \t]++(?=[^\s,]) | )
          (?P<walk>{_FIELD}(?:,{_FIELD})*) (?:(?<=\^)\t\[[^\r\n]*+)?
    )""",
    re.VERBOSE,
)
_CSV_HEADER = re.compile(r"support([,;\t])root_support\1pattern[^\r\n]*+")
_FIRST_WORD = re.compile(r'([^\s,"]++) ++[^\s,]')
_COMMENT_AFTER_TREE = re.compile(r',[ \t]*+\^[ \t]++//[^"]*+\Z')


def read(document: Document, may_stay_open: bool = False) -> Forest:
    """`may_stay_open` lets a line leave out its closing ^, as a file's lines may not."""
    text = _csv_as_text(document.text())
    fields: list[str] = []
    firsts, offsets = [], []
    ids: list[Name | None] = []
    spaced: dict[int, str] = {}
    for line, walk in _tree_lines(document, text):
        if not (line["id"] or line["supports"]) and (word := _FIRST_WORD.match(walk)):
            spaced[line.start("walk")] = word[1]
        firsts.append(len(fields))
        offsets.append(line.start("walk"))
        ids.append(line["id"] and unquoted(line["id"]))
        fields += _FIELDS.findall(walk) if '"' in walk else walk.split(",")
    try:
        forest = _build(fields, np.array(firsts, np.intp), may_stay_open)
    except _Fault as fault:
        raise document.error_at(fault.cause, text, offsets[fault.tree]) from None
    # Ids are on every line or on none, and no two are equal.
    if spaced and (any(ids) or 1 < len(ids) == len(set(spaced.values()))):
        offset, first = next(iter(spaced.items()))
        cause = f"{excerpt(first)} may be an id or part of a label: "
        raise document.error_at(cause + "put a tab after an id, or quote the label", text, offset)
    if spaced:
        document.note("a first word is taken as part of the root's label, as it has no digit")
    return forest.named(Listed(ids))


def write(forest: Forest, note: Note) -> Iterator[str]:
    refuse_labels(forest, NOT_TEXT, "CCTreeMiner's strings")
    entering = by_node(forest, [quote_label(label) for label in forest.labels])
    for name, walk in zip(tree_ids(forest), walks(forest, entering, "^"), strict=True):
        is_plain = re.fullmatch(r'(?!//)[^\s,"]+', str(name)) and re.search("[0-9]", str(name))
        yield f"{name if is_plain else quoted(str(name))} {','.join(walk)}\n"


def _csv_as_text(text: str) -> str:
    """Respell a result that is in CSV as text lines, each on the line that it had."""
    if not (header := _CSV_HEADER.match(text)):
        return text
    row = rf"([0-9]++){header[1]}([0-9]++){header[1]}({QUOTED}|[^{header[1]}\r\n]*+)[^\r\n]*+"
    body = text[header.end() :]
    return re.sub(rf"(?<=[\r\n]){row}", lambda m: f"{m[1]}\t{m[2]}\t{cell_text(m[3])}", body)


def _tree_lines(document: Document, text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each line that holds a tree, and the tree's part of it."""
    position = 0
    while position < len(text):
        line = _LINE.match(text, position)
        position = line.end() if line else text.index('"', position)
        if not line or text[position : position + 1] not in "\r\n":
            cause = "a quoted label must end with a quote, then a comma or the end of the line"
            raise document.error_at(cause, text, position)
        walk = line["walk"] or ""
        if "//" in walk:
            walk = _COMMENT_AFTER_TREE.sub(",^", walk)
        # A spreadsheet pads short rows with commas.
        if walk := walk.rstrip(", \t"):
            yield line, walk


class _Fault(Exception):
    def __init__(self, cause: str, tree: int | np.integer) -> None:
        self.cause, self.tree = cause, int(tree)


def _build(fields: list[str], starts: NDArray[np.intp], may_stay_open: bool) -> Forest:
    spellings, codes = number_labels(fields)
    spellings = [spelling.strip(" \t") for spelling in spellings]
    if "" in spellings:
        tree = np.searchsorted(starts, (codes == spellings.index("")).argmax(), "right") - 1
        raise _Fault('a label is missing before a comma (write an empty one as "")', tree)
    is_back = np.array([spelling == "^" for spelling in spellings], bool)[codes]
    depth = depths_after(is_back, starts)
    if (overrun := first_overrun(is_back, depth, starts)) is not None:
        raise _Fault("too many ^: the line goes back past its root", overrun)
    lasts = np.append(starts, len(codes))[1:] - 1
    if not may_stay_open and (is_open := depth[lasts] > 0).any():
        last = excerpt(fields[lasts[is_open.argmax()]])
        cause = f"expected a ^ for every label, as in A,B,^,^; the line ends too soon, at {last}"
        raise _Fault(cause, is_open.argmax())
    names = [unquoted(spelling) for spelling in spellings]
    return Forest.from_depths(names, codes[~is_back], depth[~is_back] - 1)
