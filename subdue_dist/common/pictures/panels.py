"""Several diagrams in one drawing: each is laid out alone, and then moved into its frame."""

import math
import re
from collections.abc import Iterator

from subdue_dist.common.pictures import dot
from subdue_dist.common.pictures.diagram import Panel, Panels
from subdue_dist.common.pictures.dot import POINTS, Attributes
from subdue_dist.common.pictures.graphviz import Placement, laid_out
from subdue_dist.common.pictures.labels import shown, wide_letters

_MARGIN, _LINE, _LETTER, _GAP = 10, 15, 6.6, 14
_HEADING_LETTERS = 64
_NARROWEST_ROW, _WIDEST_LAYER = 760, 1250
_POINT = re.compile(r"(-?[\d.]+(?:e[-+]?\d+)?),(-?[\d.]+(?:e[-+]?\d+)?)")

Size = tuple[float, float]


def panels_dot(figure: Panels) -> str:
    insides = [
        laid_out(dot.diagram_dot(panel.diagram._replace(note=""))) for panel in figure.panels
    ]
    sizes = list(map(_size, figure.panels, insides))
    if figure.arrows:
        outside = _layers(figure, sizes).places
    else:
        sizes, outside = _rows(sizes)
    lines = list(_frames(figure, sizes, outside))
    for index, (panel, inside) in enumerate(zip(figure.panels, insides, strict=True)):
        x, y = map(float, outside[f"p{index}"]["pos"].split(","))
        text = _LINE * len(_heading(panel))
        lines.append(_heading_node(panel, index, x, y + sizes[index][1] / 2 - (_MARGIN + text) / 2))
        corner = x - inside.width / 2, y - (inside.height + text) / 2
        lines += dot.statements(panel.diagram, f"p{index}", _moved(inside, *corner))
    return dot.document({"layout": "nop2"} | dot.footnote(figure.note), lines)


def _heading(panel: Panel) -> list[str]:
    return [shown(line, _HEADING_LETTERS) for line in (*panel.heading, panel.diagram.note) if line]


def _heading_node(panel: Panel, index: int, x: float, y: float) -> str:
    text = {"label": dot.label_text(*_heading(panel)), "class": "heading", "pos": f"{x},{y:.1f}"}
    return dot.statement(f"h{index}", text | {"shape": "plain", "style": ""})


def _size(panel: Panel, inside: Placement) -> Size:
    heading = _heading(panel)
    text = _LETTER * max((len(line) + wide_letters(line) for line in heading), default=0)
    margins = 2 * _MARGIN if panel.diagram.nodes else _MARGIN
    return max(inside.width, text) + 2 * _MARGIN, inside.height + _LINE * len(heading) + margins


def _frames(figure: Panels, sizes: list[Size], places: dict[str, Attributes]) -> Iterator[str]:
    for index, (panel, (width, height)) in enumerate(zip(figure.panels, sizes, strict=True)):
        frame = {
            "label": "",
            "class": "frame" if panel.card is None else f"frame card-{panel.card}",
            "style": "rounded",
            "color": dot.FAINT,
            "fixedsize": "true",
            "width": round(width / POINTS, 3),
            "height": round(height / POINTS, 3),
        }
        yield dot.statement(f"p{index}", frame | places.get(f"p{index}", {}))
    for index, arrow in enumerate(figure.arrows):
        attributes = dot.link_attributes(arrow, index) | {"fontsize": 12, "arrowsize": 1}
        ends = f"p{arrow.source} -> p{arrow.target}"
        yield dot.statement(ends, attributes | places.get(f"e{index}", {}))


def _layers(figure: Panels, sizes: list[Size]) -> Placement:
    """From the top down, or from left to right if a layer would be wider than a screen."""
    # The limits on iterations keep a tangled lattice quick.
    layers = {"layout": "dot", "nodesep": 0.25, "ranksep": 0.4, "nslimit": 2, "mclimit": 0.5}
    frames = list(_frames(figure, sizes, {}))
    down = laid_out(dot.document(layers, frames))
    if down.width <= _WIDEST_LAYER:
        return down
    across = laid_out(dot.document(layers | {"rankdir": "LR"}, frames))
    return across if across.width < down.width else down


def _rows(sizes: list[Size]) -> tuple[list[Size], dict[str, Attributes]]:
    """In reading order. The frames of a row are made equally high."""
    limit = max(_NARROWEST_ROW, 1.4 * math.sqrt(sum(width * height for width, height in sizes)))
    rows: list[list[Size]] = []
    for size in sizes:
        if not rows or sum(width + _GAP for width, _ in rows[-1]) + size[0] > limit:
            rows.append([])
        rows[-1].append(size)
    stretched: list[Size] = []
    places: dict[str, Attributes] = {}
    top = 0.0
    for row in rows:
        left, height = 0.0, max(height for _, height in row)
        for width, _ in row:
            places[f"p{len(places)}"] = {"pos": f"{left + width / 2:.1f},{top - height / 2:.1f}"}
            stretched.append((width, height))
            left += width + _GAP
        top -= height + _GAP
    return stretched, places


def _moved(layout: Placement, right: float, up: float) -> dict[str, Attributes]:
    def move(point: re.Match[str]) -> str:
        return f"{float(point[1]) + right:.1f},{float(point[2]) + up:.1f}"

    return {
        name: {kind: _POINT.sub(move, points) for kind, points in place.items()}
        for name, place in layout.places.items()
    }
