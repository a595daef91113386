"""A pattern as a person types it, or as a result file spells it."""

import re
from typing import Any

from subdue_dist.common.arrays import number_labels
from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.csv_file import cell_text
from subdue_dist.common.io.notes import excerpt
from subdue_dist.common.io.quotes import unquoted
from treemine.formats.catalog import FORMATS
from treemine.formats.document import Document
from treemine.formats.load import load_forest
from treemine.formats.text import cctree
from treemine.model.forest import Forest
from treemine.model.quoting import QUOTED

_FORMS = "write it as A(B,C), as (A (B) (C)) or as A,B,^,C,^,^"


def parse_pattern(pattern: Any) -> Forest:
    """One tree, from text or from any object that `load_forest` takes."""
    try:
        forest = _parse(pattern.strip()) if isinstance(pattern, str) else load_forest(pattern)
    except InputError as fault:
        shown = f" {excerpt(pattern)}" if isinstance(pattern, str) else ""
        raise UsageError(f"cannot read the pattern{shown}: {fault.cause}") from None
    if forest.n_trees != 1:
        raise UsageError(f"a pattern is one tree, not {forest.n_trees}: {_FORMS}")
    return forest


def _parse(text: str) -> Forest:
    if row := re.match(rf'[0-9]+,[0-9]+,({QUOTED})(?<=,\^")', text):  # of a result in CSV
        text = f"0\t0\t{cell_text(row[1])}"
    data = text.encode(errors="surrogatepass")
    unquoted = re.sub(QUOTED, "", text)
    if re.match(r'\{\s*"', text):
        return FORMATS["jsonl"].reader()(Document("", data))
    if re.match(r"(\[[^\]]*\]\s*)*\(", text) and text.endswith(";"):
        return FORMATS["newick"].reader()(Document("", data))
    has_supports = re.match(r"[0-9]+\t[0-9]+\t", text)
    if not has_supports and not re.search(r",\s*\^\s*(,|\Z)", unquoted):
        if text.startswith("("):
            return FORMATS["brackets"].reader()(Document("", data))
        if "(" in unquoted or ")" in unquoted:
            return _parse_calls(text)
    # An id of our own keeps the first word of a label such as "Windows 10" from passing for one.
    line = data if has_supports or not text else b"0 " + data
    return cctree.read(Document("", line), may_stay_open=True)


def _parse_calls(text: str) -> Forest:
    """`A(B, C(D))`, with commas or spaces between siblings."""
    labels, depths = [], []
    depth, after_label = 0, False
    for token in re.findall(rf'{QUOTED}|[^\s(),"]+|\S', text):
        if token == '"' or (token == "(" and not after_label) or (token == ")" and not depth):
            raise InputError(f"{token!r} is out of place; {_FORMS}")
        after_label = token not in ("(", ")", ",")
        if after_label:
            labels.append(unquoted(token))
            depths.append(depth)
        depth += (token == "(") - (token == ")")
    if depth:
        raise InputError("a '(' is never closed")
    return Forest.from_depths(*number_labels(labels), depths)
