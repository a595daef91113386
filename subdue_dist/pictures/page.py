"""A report as one HTML page that needs nothing else."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from subdue_dist.pictures import labels
from subdue_dist.pictures.engine import require_graphviz
from subdue_dist.pictures.formats import svg
from subdue_dist.pictures.limits import MOST_CARDS, PANELS
from subdue_dist.pictures.report import Report, number
from subdue_dist.runtime.errors import UsageError
from subdue_dist.runtime.files import (
    STANDARD_STREAM,
    PathName,
    check_apart,
    check_writable,
    output_file,
)

_MOST_PLACES = 24
_FAVOURED = 10
"""So many of the best patterns get more than their share of occurrences."""
_NODES_ON_A_PAGE = 9_000
_NODES_AROUND = 20


def check_page(path: PathName, others: Iterable[PathName | None] = ()) -> None:
    """Refuse, before the search, a page that cannot be made. `others` are the run's other files."""
    if path == STANDARD_STREAM:
        raise UsageError("--html needs the name of a file")
    check_apart(path, others)
    require_graphviz()
    check_writable(path)


def file_name(path: PathName) -> str:
    """A page gets passed on, so it names no folder."""
    return "standard input" if path == STANDARD_STREAM else Path(path).name or str(path)


def save_page(
    report: Report, path: PathName, name: str | None, options: Mapping[str, object]
) -> None:
    """`name` is the input's, and `options` are those that the result does not know."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(svg=svg, number=number, shown=labels.shown, colour=labels.colour)
    report = replace(report, cards=report.cards[:MOST_CARDS])
    nodes = sum(len(card.scene.nodes) + _NODES_AROUND for card in report.cards)
    share = max(1, _NODES_ON_A_PAGE // max(nodes, 1))
    pieces = environment.get_template("page.html").generate(
        report=report,
        name=name,
        panels=PANELS,
        options=_spelled({**report.options, **options}),
        most_places=lambda rank: min(_MOST_PLACES, share * (3 if rank < _FAVOURED else 1)),
        measures=list(dict.fromkeys(name for card in report.cards for name in card.measures)),
    )
    with output_file(path) as file:
        file.writelines(piece.encode() for piece in pieces)


def _spelled(options: Mapping[str, object]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
        for name, value in options.items()
        if value is not None and value is not False
    ]
