"""What networkx's `write_edgelist` writes by default: `FROM TO {'name': value}` on each line."""

import ast
from functools import cache
from itertools import chain

from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.attributed.choosing import Attributes
from subdue_dist.formats.attributed.labelling import Attributed, EdgeColumns
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.model.graph import Graph


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    """networkx's own reader would pass over a short line, and name no line in its errors."""
    sources, targets, attributes = [], [], []
    parsed = cache(_dictionary)
    for number, line in enumerate(source.whole_text().split("\n"), 1):
        words = line.split(maxsplit=2)
        if not words or words[0].startswith("#"):
            continue
        if len(words) < 3 or (fields := parsed(words[2])) is None:
            form = "two ids without spaces and a dictionary of plain values"
            raise source.error(f"expected {form}, not {excerpt(line)}", number)
        sources.append(words[0])
        targets.append(words[1])
        attributes.append(fields)
    names = list(dict.fromkeys(chain.from_iterable(zip(sources, targets, strict=True))))
    collected = Attributed(source.path)
    collected.start_example({})
    collected.add_vertices(names, [{}] * len(names))
    collected.add_edges(EdgeColumns(sources, targets, attributes), directed=True)
    return collected.graph(options, note)


def _dictionary(text: str) -> Attributes | None:
    try:
        value = ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, MemoryError):
        return None
    return value if isinstance(value, dict) else None
