"""Which attributes of the vertices, or of the edges, make up their labels."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Caution, Note, excerpts
from subdue_dist.formats.assemble import Labels
from subdue_dist.formats.flat import MARKS
from subdue_dist.formats.options import ReadAlike, ReadOptions
from subdue_dist.formats.values import is_absent, label_text

Attributes = Mapping[Any, Any]

_MANY = 20
# TinkerPop's are labelV and labelE.
_USUAL_LABELS = ("labelv", "labele", "label", "labels", "type", "kind", "relation")
_NEVER_LABELS = frozenset(
    {"id", "key", "directed", "weight", "x", "y", "z", "pos", "graphics", "labelgraphics", *MARKS}
)
_IS_NAME = re.compile(r"(.*[\W_])?(name|title|serial|index|id|uuid|ur[il])", re.I).fullmatch
_WORD = r'"(?:[^"\\]|\\.)*"|[^,="]*'
_PAIR = re.compile(rf"({_WORD})=(?:{_WORD})(?:, |\Z)")


class Labelled(NamedTuple):
    labels: Labels
    used: tuple[str, ...]
    unused: tuple[str, ...]


def are_many(count: int, options: ReadOptions) -> bool:
    """Whether so many values that never repeat are names, and not the labels of a small graph."""
    return count >= _MANY and not options.is_compared


def descriptive_attributes(things: Sequence[Attributes], options: ReadOptions) -> list[Any]:
    """The attributes that sort things into kinds: not layout, measurements or unique names."""
    values: dict[Any, list[Any]] = {}
    for thing in things:
        for name, value in thing.items():
            values.setdefault(name, []).append(value)

    def holds_names(name: Any) -> bool:
        is_plausible = len(values) > 1 and (are_many(len(things), options) or _IS_NAME(str(name)))
        return bool(is_plausible) and len(set(map(str, values[name]))) == len(things)

    return [
        name
        for name, found in values.items()
        if str(name).lower() not in _NEVER_LABELS
        and not any(isinstance(value, float | np.floating) for value in found)
        and not holds_names(name)
    ]


class Labeller:
    """`kind` is `vertex` or `edge`, which is also the label of one that has none.

    With `every_attribute`, a label is by default the whole dictionary.
    """

    def __init__(
        self, kind: str, things: Sequence[Attributes], path: PathName | None, every_attribute: bool
    ) -> None:
        self._kind, self._things, self._path = kind, things, path
        self._every_attribute = every_attribute
        keys = set().union(*things) - {"directed", *MARKS}
        self._keys = {str(key): key for key in sorted(keys, key=str)}

    def labelled(self, options: ReadOptions, note: Note) -> Labelled:
        option = getattr(options, f"{self._kind}_label")
        asked = None if option is None else self._split(option)
        if isinstance(options, ReadAlike) and asked != []:
            names = self._following(options, asked, note)
            if options.role == "example" and asked is None:
                names = sorted(names + self._additions(names, options))
        elif asked is not None:
            names = self._checked(asked)
        else:
            names = self._default(list(self._keys), options)
        unused = tuple(name for name in self._keys if name not in names)
        if asked is None:
            self._describe(names, unused, note)
        texts = self._texts(names)
        if isinstance(options, ReadAlike) and options.role == "compared" and asked is None:
            texts = self._with_new_attributes(texts, names, options)
        if names and (missing := texts.count(None)):
            kind = self._kind
            note(f"{kind} label: {missing:,} of {len(texts):,} have none and get {kind!r}")
        found, codes = Labels.of(cast(list[str], texts))
        labels = Labels([self._kind if text is None else text for text in found], codes)
        return Labelled(labels, tuple(names), unused)

    def _split(self, option: str) -> list[str]:
        return [option] if option in self._keys else [name for name in option.split(",") if name]

    def _checked(self, names: list[str]) -> list[str]:
        for name in names:
            if name not in self._keys and self._things:
                raise InputError(self._lack(name), self._path)
        return names

    def _lack(self, name: str) -> str:
        known = excerpts(self._keys) or "none"
        return f"no {self._kind} has the attribute {name!r}; those present are: {known}"

    def _default(self, candidates: list[str], options: ReadOptions) -> list[str]:
        if self._every_attribute:
            return candidates
        if usual := _usual(candidates):
            return usual
        descriptive = set(map(str, descriptive_attributes(self._things, options)))
        return [name for name in candidates if name in descriptive]

    def _following(self, options: ReadAlike, asked: list[str] | None, note: Note) -> list[str]:
        """The earlier input's attributes, unless this one keeps its labels under other names."""
        used, unused = options.earlier.attributes(self._kind)
        if asked and set(asked) != set(used or ()):
            is_present = not self._keys.keys().isdisjoint(asked)
            if is_present or options.role != "pattern":
                return self._checked(asked)
        names = list(used or ())
        new = [name for name in self._keys if name not in (*names, *unused)]
        absent = [name for name in names if name not in self._keys]
        if 0 < len(absent) < len(names) and options.role == "pattern":
            self._caution_if_unknown(names, absent[0], options, note)
        if len(absent) < len(names) or not new or (used == () and options.role == "classified"):
            return names
        if known := self._spelling(options.labels, new):
            return known
        own = self._default(new, options)
        if own and names and not _usual(own):
            cause = f"{self._lack(names[0])}. The labels were taken from it, so rename one"
            if options.role == "classified":
                cause += f", or name it with --{self._kind}-label"
            raise InputError(cause, self._path)
        return own or names

    def _caution_if_unknown(
        self, names: list[str], absent: str, options: ReadAlike, note: Note
    ) -> None:
        if not options.labels.issuperset(filter(None, self._texts(names))):
            cause = f"the graph's labels include the attribute {absent!r}, which the pattern lacks"
            note(Caution(f"{cause}; --{self._kind}-label chooses the attributes of both"))

    def _spelling(self, labels: frozenset[str], candidates: list[str]) -> list[str]:
        """The attributes that give these labels: one that holds them, or those that they name."""
        single = [name for name in candidates if name.lower() not in _NEVER_LABELS]
        hits = {name: len(labels.intersection(self._texts([name]))) for name in single}
        held = [name for name in single if hits[name]]
        named = _named_in(labels)
        if usual := _usual(held):
            return usual
        if named.intersection(candidates) and (len(named) > 1 or not held):
            # Only several attributes are spelled with their names, so a lone one is given twice.
            return sorted(named) * (2 if len(named) == 1 else 1)
        return sorted(held, key=hits.__getitem__)[-1:]

    def _additions(self, names: list[str], options: ReadAlike) -> list[str]:
        """The attributes that the earlier input would have had in its labels, had it had them."""
        used, unused = options.earlier.attributes(self._kind)
        if tuple(names) != used or (
            len(names) == 1 and _usual(names) and not self._every_attribute
        ):
            return []
        new = [name for name in self._keys if name not in (*names, *unused)]
        return self._default(new, options)

    def _with_new_attributes(
        self, texts: list[str | None], names: list[str], options: ReadAlike
    ) -> list[str | None]:
        """A thing differs from all of the first graph's if it has an attribute that they lack."""
        new = self._additions(names, options)
        keys = {self._keys[name] for name in (*names, *new) if name in self._keys}
        return [
            _joined(thing, keys) if any(self._keys[name] in thing for name in new) else text
            for thing, text in zip(self._things, texts, strict=True)
        ]

    def _texts(self, names: list[str]) -> list[str | None]:
        keys = [self._keys.get(name, name) for name in names]
        if not keys:
            return [None] * len(self._things)
        if len(keys) > 1:
            wanted = set(keys)
            return [_joined(thing, wanted) for thing in self._things]
        texts = [thing.get(keys[0]) for thing in self._things]
        return texts if set(map(type, texts)) == {str} else list(map(label_text, texts))

    def _describe(self, names: list[str], unused: tuple[str, ...], note: Note) -> None:
        if self._keys and list(self._keys) != ["label"]:
            line = f"{self._kind} label: {excerpts(names) or 'none'}"
            left = excerpts(unused)
            note(line + (f"; not used: {left} (see --{self._kind}-label)" if left else ""))


def _usual(names: Iterable[str]) -> list[str]:
    by_lower_case = {name.lower(): name for name in names}
    return [by_lower_case[name] for name in _USUAL_LABELS if name in by_lower_case][:1]


def _joined(thing: Attributes, keys: set[Any]) -> str | None:
    """`colour=red, size=3`, quoted where two different dictionaries could look the same."""

    def word(value: Any) -> str:
        text = label_text(value) or ""
        return json.dumps(text, ensure_ascii=False) if set(text) & set(',="') else text

    pairs = (pair for pair in thing.items() if pair[0] in keys and not is_absent(pair[1]))
    return ", ".join(sorted(f"{word(name)}={word(value)}" for name, value in pairs)) or None


def _named_in(labels: Iterable[str]) -> set[str]:
    """The attributes in the labels that `_joined` could have made."""
    names = set()
    for label in labels:
        start = 0
        while pair := _PAIR.match(label, start):
            names.add(pair[1].strip('"'))
            start = pair.end()
    return names
