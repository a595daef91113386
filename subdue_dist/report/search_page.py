"""What the pages of the beam search, and of all that is built on it, have in common."""

from collections.abc import Sequence
from typing import Any

from subdue_dist.common.pictures.report import Card, Report, changed_options
from subdue_dist.common.results.result import Fields
from subdue_dist.model.measures import MEASURES
from subdue_dist.model.settings import Settings

_OCCURRENCES = "the separate places where it was found. They share no vertex, unless by --overlap."


def search_report(document: Fields, command: str, cards: Sequence[Card], **fields: Any) -> Report:
    settings = dict(document.get("settings", {}))
    measure = settings.get("eval") or document.get("eval", "mdl")
    settings.pop("compress", None)
    options = changed_options(settings, Settings, ("eval", "beam", "nsubs"))
    if ended := document.get("ended"):
        fields["remarks"] = [f"There were no more rounds: {ended}."]
    fields.setdefault("total", len(cards))
    terms = {
        "value": MEASURES[measure].meaning if measure in MEASURES else f"by the measure {measure}.",
        "examples": "the graphs of the input that hold it.",
        "occurrences": _OCCURRENCES,
    }
    terms |= fields.pop("terms", {})
    return Report(command, cards=cards, unit="vertices", terms=terms, options=options, **fields)
