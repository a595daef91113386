"""What a page says about a result. Each program fills this in, and `page` and `figure` show it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from subdue_dist.common.arrays import evenly
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.pictures.diagram import Diagram, Panel, Panels
from subdue_dist.common.pictures.limits import PANELS

Item = TypeVar("Item")
ShouldStop = Callable[[], object]
NO_INPUT = "What surrounds it is not shown, since this page was made without the input."


class Occurrence(NamedTuple):
    """One occurrence, in its surroundings."""

    title: str
    diagram: Diagram
    members: Sequence[tuple[str, object]]
    """The label and the input's id of each of its vertices."""
    source: Excerpt | None = None
    wider: Callable[[], Diagram] | None = None
    """Makes a diagram with more of the surroundings, into which the stubs of this one open."""
    remarks: Sequence[str] = ()
    compared: Panel | None = None
    """What it is to be compared with. The reader opens that by its heading."""

    def mapped(self, change: Callable[[Diagram], Diagram]) -> "Occurrence":
        """With the same change to both its diagrams."""
        wider = self.wider
        return self._replace(
            diagram=change(self.diagram), wider=(lambda: change(wider())) if wider else None
        )


DrawPlaces = Callable[[int, ShouldStop], list[Occurrence]]
"""Draws up to so many occurrences, spread evenly over all; fewer if a search is stopped."""


def places_among(items: Sequence[Item], draw: Callable[[Item], Occurrence]) -> DrawPlaces:
    """For occurrences that need no search."""
    return lambda most, should_stop: [draw(items[at]) for at in evenly(len(items), most)]


@dataclass(frozen=True)
class Card:
    """One pattern, as the page lists it."""

    name: str
    diagram: Diagram
    size: int
    """0 if it has none worth telling."""
    labels: Collection[str]
    """Those of its vertices."""
    measures: Mapping[str, float] = field(default_factory=dict)
    """The numbers that it is shown with and sorted by."""
    remarks: Sequence[str] = ()
    occurrences: int = 0
    exhaustive: bool = True
    """False if there are more occurrences than were counted."""
    places: DrawPlaces = lambda most, should_stop: []
    notation: str = ""
    """The pattern as its field writes it, if that has a way."""
    edge_labels: Collection[str] = ()
    symbol: str = ""
    """The label that stands for it in other patterns, if any does."""
    names: Sequence[object] = ()
    """Of all the examples that its occurrences are drawn from, where those are the answer."""

    def panel(self, index: int | None = None) -> Panel:
        numbers = ", ".join(f"{name} {number(value)}" for name, value in self.measures.items())
        return Panel((self.name, numbers, self.notation, *self.remarks), self.diagram, index)


class Overview(NamedTuple):
    title: str
    explanation: str
    figure: Callable[[int], Panels]
    """Draws it with up to so many patterns."""
    is_on_page: bool = True
    """False if it is only for `draw`, since the cards say the same."""


@dataclass(frozen=True)
class Report:
    command: str
    title: str
    introduction: str
    cards: Sequence[Card]
    """The best first."""
    total: int
    """The number of patterns, with those that have no card."""
    ranking: str
    """Ends the sentence "They are listed ..."."""
    unit: str
    """What a pattern's size counts."""
    stopped: str | None = None
    terms: Mapping[str, str] = field(default_factory=dict)
    """The meaning of each measure."""
    facts: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, object] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    overview: Overview | None = None
    tells_status: bool = True
    """False if nothing is known of the run, not even whether it finished."""
    things: str = "patterns"
    """What the cards are."""
    where: str = "Where {} occurs"
    """The heading above a card's occurrences."""
    legend: str = "The occurrence is drawn in heavy lines, and what surrounds it is pale."

    def figure(self, top: int = PANELS) -> Panels:
        """The result in one picture."""
        figure = (
            self.overview.figure(top) if self.overview else gallery(self.cards[:top], self.total)
        )
        stop = f"Incomplete: stopped early ({self.stopped})." if self.stopped else ""
        return figure._replace(note=f"{figure.note} {stop}".strip())


def gallery(cards: Sequence[Card], total: int) -> Panels:
    panels = [card.panel(index) for index, card in enumerate(cards)]
    note = first_of(len(cards), total, "patterns")
    return Panels(panels or [Panel(["No pattern was found."])], note=note)


def first_of(shown: int, total: int, things: str) -> str:
    return f"Shows the first {shown:,} of {total:,} {things}." if shown < total else ""


def changed_options(
    settings: Mapping[str, object], defaults: object, always: Collection[str]
) -> dict[str, object]:
    return {
        name: value
        for name, value in settings.items()
        if name in always or value != getattr(defaults, name)
    }


def number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.4g}"
