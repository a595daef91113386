"""A report as one HTML page that needs nothing else."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import (
    STANDARD_STREAM,
    PathName,
    check_apart,
    check_writable,
    output_file,
)
from subdue_dist.common.io.terminal import printable
from subdue_dist.common.pictures import labels
from subdue_dist.common.pictures.diagram import Diagram
from subdue_dist.common.pictures.formats import svg
from subdue_dist.common.pictures.graphviz import require_graphviz
from subdue_dist.common.pictures.limits import MOST_CARDS, MOST_NAMES, PANELS
from subdue_dist.common.pictures.outline import Row, outline
from subdue_dist.common.pictures.report import Card, Occurrence, Report, ShouldStop, number

_MOST_PLACES = 24
_LEADING = 10
"""So many of the best patterns get more than their share of occurrences."""
_NODES_ON_A_PAGE = 6_000


class _Drawn(NamedTuple):
    occurrence: Occurrence
    svg: str
    outline: list[Row]


def check_page(path: PathName, others: Iterable[PathName | None] = ()) -> None:
    """Refuse, before the search, a page that cannot be made. `others` are the run's other files."""
    if path == STANDARD_STREAM:
        raise UsageError("--html needs the name of a file")
    check_apart(path, others)
    require_graphviz()
    check_writable(path)


def save_page(
    report: Report,
    path: PathName,
    name: str | None,
    options: Mapping[str, object],
    stop_reason: Callable[[], str | None] = lambda: None,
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
    environment.filters.update(id_text=labels.id_text, quoted=shlex.quote)
    environment.filters["lines"] = lambda text: "\n".join(map(printable, text.split("\n")))
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    cards = report.cards[:MOST_CARDS]
    drawings, stopped = _drawings(cards, stop_reason)
    report = replace(report, cards=cards[: len(drawings)], stopped=report.stopped or stopped)
    pieces = environment.get_template("page.html").generate(
        report=report,
        name=name,
        panels=PANELS,
        most_names=MOST_NAMES,
        options=_spelled({**report.options, **options}),
        drawings=drawings,
        measures=list(dict.fromkeys(name for card in report.cards for name in card.measures)),
    )
    with output_file(path) as file:
        file.writelines(piece.encode() for piece in pieces)


def _drawings(
    cards: Sequence[Card], stop_reason: Callable[[], str | None]
) -> tuple[list[tuple[str, list[_Drawn]]], str | None]:
    """The SVG of each pattern, its occurrences, and why some were left out, if any were.

    A run that is out of time still draws the overview's patterns, but no more occurrences.
    """
    drawings, stopped = [], None
    for rank, card in enumerate(cards):
        if (stopped := stop_reason()) and rank >= PANELS:
            break
        drawn: list[_Drawn] = []
        for place in () if stopped else _places(cards, rank, stop_reason):
            if drawn and (stopped := stop_reason()):
                break
            drawn.append(_drawn(place))
        drawings.append((_svg(card.diagram), drawn))
    return drawings, stopped or stop_reason()


def _drawn(place: Occurrence) -> _Drawn:
    near = place.diagram
    rows = [] if near.is_placed else outline(place.wider() if place.wider else near)
    return _Drawn(place, _svg(near.without_ids()), rows)


def _svg(diagram: Diagram) -> str:
    """The page has the note as text."""
    return svg(diagram._replace(note="")) if diagram.nodes else ""


def _places(cards: Sequence[Card], rank: int, should_stop: ShouldStop) -> list[Occurrence]:
    """As many occurrences as fit in the card's share of the page, going by its first."""
    first = cards[rank].places(1, should_stop)
    share = _NODES_ON_A_PAGE // len(cards) * (3 if rank < _LEADING else 1)
    most = min(_MOST_PLACES, share // max(len(first[0].diagram.nodes), 1)) if first else 0
    is_more = most > 1 and cards[rank].occurrences > 1
    return (is_more and cards[rank].places(most, should_stop)) or first


def _spelled(options: Mapping[str, object]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {shlex.quote(str(value))}")
        for name, value in options.items()
        if value is not None and value is not False
    ]
