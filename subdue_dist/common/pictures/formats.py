"""A figure as DOT, SVG or PNG."""

import re
from pathlib import Path
from typing import Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import STANDARD_STREAM, PathName, check_writable, output_file
from subdue_dist.common.pictures.diagram import Figure, Panels
from subdue_dist.common.pictures.dot import POINTS, diagram_dot
from subdue_dist.common.pictures.graphviz import laid_out, rendered, require_graphviz
from subdue_dist.common.pictures.limits import FORMATS
from subdue_dist.common.pictures.panels import panels_dot

_BEST_DPI, _MOST_PIXELS = 144, 5000
_SVG, _XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
_SECOND_DECIMAL = re.compile(r"(?<=\.\d)\d+")


def picture_format(path: PathName, to: str | None) -> str:
    """Also checks, before any time is spent, that the picture can be made and written."""
    suffix = "svg" if path == STANDARD_STREAM else Path(path).suffix[1:]
    format = (to or suffix).lower().replace("gv", "dot")
    if format not in FORMATS:
        raise UsageError(f"cannot draw {path}: name it .svg, .png or .dot, or give --to")
    require_graphviz()
    check_writable(path)
    return format


def save_picture(figure: Figure, path: PathName, format: str) -> None:
    picture = png(figure) if format == "png" else {"svg": svg, "dot": dot}[format](figure).encode()
    with output_file(path) as file:
        file.write(picture)


def dot(figure: Figure) -> str:
    return panels_dot(figure) if isinstance(figure, Panels) else diagram_dot(figure)


def png(figure: Figure) -> bytes:
    source = dot(figure)
    inches = max(*laid_out(source)[:2], 1) / POINTS
    dpi = min(_BEST_DPI, _MOST_PIXELS / inches)
    return rendered(source.replace("{", f"{{ dpi={dpi:.2f};", 1), "png")


def svg(figure: Figure) -> str:
    """One element with no ids, links or comments, so that a page can hold any number of them."""
    from lxml import etree

    parser = etree.XMLParser(remove_comments=True, remove_blank_text=True)
    root = etree.fromstring(rendered(dot(figure), "svg"), parser)
    etree.strip_elements(root, f"{_SVG}title")
    for anchor in root.iter(f"{_SVG}a"):
        etree.SubElement(anchor.getparent(), f"{_SVG}title").text = anchor.get(f"{_XLINK}title")
    etree.strip_tags(root, f"{_SVG}a")
    etree.strip_attributes(root, "id", "font-family", "text-anchor", "{*}space")
    root.attrib.update({"font-family": "Helvetica,Arial,sans-serif", "text-anchor": "middle"})
    for outline in root.xpath("//*[starts-with(@class, 'node')]//*[local-name() = 'path']"):
        _make_rectangle(outline)
    for element in root.iter():
        for name in {"d", "points"}.intersection(element.attrib):
            element.set(name, _SECOND_DECIMAL.sub("", element.get(name)))
        kinds = element.get("class", "").split()
        if "captioned" in kinds:
            element.findall(f".//{_SVG}text")[-1].set("font-size", "10")
        if "heading" in kinds:
            element.find(f"{_SVG}text").set("font-weight", "bold")
    etree.cleanup_namespaces(root)
    return etree.tostring(root, encoding="unicode")


def _make_rectangle(outline: Any) -> None:
    """Graphviz spells a rounded box as eight curves, which would be half of a page's size."""
    numbers = list(map(float, re.findall(r"-?[\d.]+", outline.attrib.pop("d"))))
    xs, ys = numbers[::2], numbers[1::2]
    box = {"x": min(xs), "y": min(ys), "width": max(xs) - min(xs), "height": max(ys) - min(ys)}
    outline.tag = f"{_SVG}rect"
    outline.attrib.update({name: f"{value:.1f}" for name, value in box.items()} | {"rx": "7"})
