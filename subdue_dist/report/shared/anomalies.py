"""The text report of anomalies, but for how each program spells a pattern and shows a place."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from subdue_dist.analysis.anomalies.result import Anomalies, NormalPattern, Own, sentences
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.results.wording import INDENT, listed, stop_text, wrapped

_MOST_SENTENCES, _MOST_LINES, _MOST_PATTERN_LINES, _MOST_REPEATS = 2, 6, 4, 5

Site = tuple[Hashable, Hashable]
"""The example or tree of a place, and its vertex."""


class Repeats:
    """The entries that are only about the example of an earlier one, or in one example, its vertex.

    One odd example has many rare features, which would fill a short list.
    """

    def __init__(self, entries: Sequence[Sequence[Site]], nouns: tuple[str, str]) -> None:
        part = 0 if len({example for sites in entries for example, _ in sites}) > 1 else 1
        self.noun = nouns[part]
        self._later: dict[int, list[int]] = {}
        first: dict[Hashable, int] = {}
        for index, sites in enumerate(entries):
            own = {site[part] for site in sites}
            head = first.setdefault(own.pop(), index) if len(own) == 1 else index
            self._later.setdefault(head, []).extend([index] * (head != index))
        self.order = [*self._later, *sorted(at for later in self._later.values() for at in later)]
        """All entries, with the repeats last."""

    def remarks(self, index: int) -> list[str]:
        if not (numbers := [later + 1 for later in self._later.get(index, ())]):
            return []
        named = listed(numbers, _MOST_REPEATS)
        if len(numbers) == 1:
            return [f"Anomaly {named} concerns the same {self.noun}."]
        return [f"Anomalies {named} concern the same {self.noun}."]


def verdict(patterns: int, places: int, entries: int, has_normal: bool, stopped: object) -> str:
    source = " in the normal data" * has_normal
    if not patterns:
        cause = f"no pattern repeats{source}, so there is no norm to deviate from"
        return "Nothing was judged yet." if stopped else f"Nothing stands out: {cause}."
    found = f"Found {counted(patterns, 'normal pattern')}{source}."
    if not places:
        return f"{found} Nothing stands out{' so far' * bool(stopped)}."
    verb = "deviates" if places == 1 else "deviate"
    return f"{found} {counted(places, 'place')} {verb}, in {counted(entries, 'way')}."


def first_sentences(said: Sequence[str], most: int) -> list[str]:
    *others, last = said[:most]
    if len(said) > most:
        last += f" It deviates in {counted(len(said) - most, 'more way')}."
    return [*others, last]


def anomaly_lines(
    result: Anomalies[Own],
    top: int,
    subject: str,
    spell: Callable[[NormalPattern], str] = str,
    source: Callable[[Own], Iterable[str]] = lambda anomaly: (),
) -> Iterator[str]:
    """`subject` says what was read. `source` gives the input around a place."""
    groups, patterns = result.groups(), result.patterns
    yield f"Read {subject}."
    places = len(result.anomalies)
    yield verdict(len(patterns), places, len(groups), result.has_normal, result.stopped)
    sites = [[each.place_cells() for each in group] for group in groups]
    repeats = Repeats(sites, result.place_columns)
    chosen = sorted(repeats.order[:top])
    for index in chosen:
        group, first = groups[index], groups[index][0]
        kinds = ", ".join(dict.fromkeys(each.kind for each in first.deviations))
        where = f"{counted(len(group), 'place')} like pattern {first.pattern + 1}"
        yield from ("", f"{index + 1}. {first.score:.1f} bits, {kinds}: {where}")
        said = first_sentences(sentences(group), _MOST_SENTENCES)
        lines = [line for each in said for line in wrapped(each, _MOST_LINES)]
        lines += [*source(first), *repeats.remarks(index)]
        yield from (INDENT + line for line in lines)
    if len(groups) > top:
        more = counted(len(groups) - top, "more entry", "more entries")
        yield from ("", f"{more}. --top shows more, and --out or --json has them all.")
    if shown := sorted({groups[index][0].pattern for index in chosen}):
        yield from ("", "The normal patterns that these places nearly match:")
    for index in shown:
        heading = f"Pattern {index + 1}, {counted(patterns[index].count, 'exact instance')}"
        lines = wrapped(f"{heading}: {spell(patterns[index])}", _MOST_PATTERN_LINES)
        yield from (INDENT + line for line in lines)
    if result.stopped:
        yield from ("", stop_text(result.stopped))
