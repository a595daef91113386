"""Records as JSON Lines or in gSpan's format, written by kernels."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, Table
from subdue_dist.common.jit.string_table import (
    Page,
    Phrases,
    empty_page,
    phrases_of,
    put,
    put_number,
)
from subdue_dist.formats.text.spelling import spell_text
from subdue_dist.frequent.arcs import INWARD, UNDIRECTED

Style = Literal["jsonl", "gspan"]

# Phrases are numbered: these first, then each label as a vertex's and as both sorts of edge's.
# NumPy's integers are not literals to Numba, which would compile `put` anew for each.
_NUMBERS: Any = np.arange(10)
_OPEN, _VERTICES, _EDGE, _BETWEEN, _EDGES = _NUMBERS[:5]
_SUPPORT, _EXAMPLES, _NEXT, _CLOSE, _LABELS = _NUMBERS[5:]
# An occurrence has phrases of its own, and then each vertex's id.
_EXAMPLE, _IMAGES, _END, _IDS = _NUMBERS[:4]
_UNNUMBERED = "t # * "
_FIXED = {
    "jsonl": [
        *('{"vertices": [', " ", '{"source": ', ', "target": ', '], "edges": ['),
        *('], "support": ', ', "examples": [', ", ", "]}\n"),
    ],
    "gspan": [_UNNUMBERED, "v ", "e ", " ", "\n", " ", "x: ", " ", "\n\n"],
}
_FIXED_BYTES = 128  # more than a line, or an edge and its new vertex, needs besides labels
_NUMBER_BYTES = 12


class LineWriter:
    def __init__(self, labels: Iterable[str], kinds: Table, style: Style) -> None:
        self._write = _write_json if style == "jsonl" else _write_gspan
        spell = _json_phrases if style == "jsonl" else _gspan_phrases
        self._phrases = phrases_of([*_FIXED[style], *(t for one in labels for t in spell(one))])
        self._kinds, self._page = kinds, empty_page(1 << 20)
        self._edge_bytes = _FIXED_BYTES + 2 * int(self._phrases.length.max())

    def __call__(self, heads: Table, cells: Ints) -> bytes:
        most = (heads["edges"] + 1) * self._edge_bytes + _NUMBER_BYTES * heads["support"]
        texts = []
        while len(heads):
            if most[0] > len(self._page.bytes):
                self._page = empty_page(2 * int(most[0]))
            fit = np.searchsorted(np.cumsum(most), len(self._page.bytes), side="right")
            end = self._write(heads[:fit], cells, self._kinds, self._phrases, self._page)
            texts.append(self._page.bytes[:end].tobytes())
            heads, most = heads[fit:], most[fit:]
        return b"".join(texts)


class OccurrenceWriter:
    """Adds the matcher's rows to a JSON line."""

    def __init__(self, ids: NDArray[Any]) -> None:
        names = (json.dumps(name, ensure_ascii=False) + ", " for name in ids.tolist())
        self._phrases = phrases_of(['{"example": ', ', "vertices": [', "]}, ", *names])

    def extended(self, line: bytes, rows: Ints, complete: bool) -> bytes:
        id_bytes = self._phrases.length[_IDS + rows[:, 1:]].sum()
        page = empty_page(id_bytes + _FIXED_BYTES * len(rows))
        end = _write_occurrences(rows, self._phrases, page)
        fields = f', "count": {len(rows)}, "complete": {json.dumps(complete)}, "occurrences": ['
        listed = page.bytes[: end - 2].tobytes()
        return b"".join([line.removesuffix(b"}\n"), fields.encode(), listed, b"]}\n"])


def numbered(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Give gSpan's records their numbers, which no single rank can know."""
    count = 0
    for chunk in chunks:
        records = (b"\n" + chunk).split(f"\n{_UNNUMBERED}".encode())[1:]
        yield b"\n".join(b"t # %d * %b" % pair for pair in enumerate(records, count))
        count += len(records)


def _json_phrases(label: str) -> list[str]:
    text = json.dumps(label, ensure_ascii=False)
    edges = [f', "label": {text}, "directed": {flag}}}, ' for flag in ("false", "true")]
    return [f"{text}, ", *edges]


def _gspan_phrases(label: str) -> list[str]:
    return [f" {spell_text(label)}\n"] * 3


@kernel
def _write_json(heads: Table, cells: Ints, kinds: Table, phrases: Phrases, page: Page) -> int:
    at = 0
    for head in heads:
        steps, size = cells[head.start :], 1
        at = put(page, at, phrases, _OPEN)
        at = put(page, at, phrases, _LABELS + 3 * kinds[steps[2]].source_label)
        for step in range(0, 3 * head.edges, 3):
            if steps[step + 1] == size:
                at = put(page, at, phrases, _LABELS + 3 * kinds[steps[step + 2]].target_label)
                size += 1
        at = _put_edges(page, put(page, at - 2, phrases, _EDGES), phrases, head, steps, kinds)
        at = put_number(page, put(page, at - 2, phrases, _SUPPORT), head.support)
        at = _put_examples(page, at, phrases, head, steps)
    return at


@kernel
def _write_gspan(heads: Table, cells: Ints, kinds: Table, phrases: Phrases, page: Page) -> int:
    at = 0
    for head in heads:
        steps, size = cells[head.start :], 0
        at = put_number(page, put(page, at, phrases, _OPEN), head.support)
        at = put(page, at, phrases, _EDGES)
        for step in range(-3, 3 * head.edges, 3):
            if step < 0 or steps[step + 1] == size:
                kind = kinds[steps[max(step, 0) + 2]]
                label = kind.source_label if step < 0 else kind.target_label
                at = put_number(page, put(page, at, phrases, _VERTICES), size)
                at = put(page, at, phrases, _LABELS + 3 * label)
                size += 1
        at = _put_edges(page, at, phrases, head, steps, kinds)
        at = _put_examples(page, at, phrases, head, steps)
    return at


@kernel
def _write_occurrences(rows: Ints, phrases: Phrases, page: Page) -> int:
    at = 0
    for row in range(len(rows)):
        at = put_number(page, put(page, at, phrases, _EXAMPLE), rows[row, 0])
        at = put(page, at, phrases, _IMAGES)
        for role in range(1, rows.shape[1]):
            at = put(page, at, phrases, _IDS + rows[row, role])
        at = put(page, at - 2, phrases, _END)
    return at


@inner
def _put_edges(page: Page, at: int, phrases: Phrases, head: Row, steps: Ints, kinds: Table) -> int:
    for step in range(0, 3 * head.edges, 3):
        kind = kinds[steps[step + 2]]
        turned = kind.direction == INWARD
        at = put_number(page, put(page, at, phrases, _EDGE), steps[step + turned])
        at = put_number(page, put(page, at, phrases, _BETWEEN), steps[step + 1 - turned])
        at = put(page, at, phrases, _LABELS + 3 * kind.label + 1 + (kind.direction != UNDIRECTED))
    return at


@inner
def _put_examples(page: Page, at: int, phrases: Phrases, head: Row, steps: Ints) -> int:
    for index in range(head.support):
        at = put(page, at, phrases, _NEXT if index else _EXAMPLES)
        at = put_number(page, at, steps[3 * head.edges + index])
    return put(page, at, phrases, _CLOSE)
