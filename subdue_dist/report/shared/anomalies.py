"""The text report of anomalies, but for how each program spells a pattern and shows a place."""

from collections.abc import Callable, Iterable, Iterator

from subdue_dist.analysis.anomalies.result import Anomalies, NormalPattern, Own, sentence
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.results.wording import wrapped

_INDENT = "   "
_MOST_NAMED, _MOST_SENTENCES, _MOST_LINES = 5, 4, 4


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
    for number, group in enumerate(groups[:top], 1):
        first, count = group[0], len(group[0].deviations)
        kinds = ", ".join(dict.fromkeys(each.kind for each in first.deviations))
        where = f"{counted(len(group), 'place')} like pattern {first.pattern + 1}"
        yield from ("", f"{number}. {first.score:.1f} bits, {kinds}: {where}")
        lines = []
        for index in range(min(count, _MOST_SENTENCES)):
            lines += wrapped(sentence(group, index, _MOST_NAMED), _MOST_LINES)
        if count > _MOST_SENTENCES:
            lines.append(f"And {counted(count - _MOST_SENTENCES, 'more deviation')}.")
        yield from (_INDENT + line for line in (*lines, *source(first)))
    if rest := groups[top:]:
        more = counted(len(rest), "more entry", "more entries")
        yield from ("", f"{more}. --top shows more, and --out or --json has them all.")
    if shown := sorted({group[0].pattern for group in groups[:top]}):
        yield from ("", "The counts are of places that otherwise match the pattern:")
    for index in shown:
        heading = f"Pattern {index + 1}, {counted(patterns[index].count, 'instance')}"
        lines = wrapped(f"{heading}: {spell(patterns[index])}", _MOST_LINES)
        yield from (_INDENT + line for line in lines)
    if result.stopped:
        yield from ("", f"INCOMPLETE: stopped early ({result.stopped}).")
