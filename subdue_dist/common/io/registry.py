"""The formats that a program knows. Their code is imported only when a file needs it."""

from collections.abc import Callable, Iterator, Mapping
from os import fspath
from pathlib import PurePath
from typing import Any, NamedTuple

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName

Import = Callable[[], Callable[..., Any]]
"""Imports a format's reader or writer, and returns it."""


class Format(NamedTuple):
    name: str
    """What `--format` and `--to` take."""
    title: str
    """What messages call it."""
    extensions: tuple[str, ...]
    """In lower case, with the dot."""
    reader: Import
    writer: Import | None = None
    options: tuple[str, ...] = ()
    """The reading options that this format heeds and others do not."""
    other_names: tuple[str, ...] = ()


class Registry(Mapping[str, Format]):
    def __init__(self, *formats: Format) -> None:
        self._formats = {format.name: format for format in formats}

    def __getitem__(self, name: str) -> Format:
        return self._formats[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._formats)

    def __len__(self) -> int:
        return len(self._formats)

    def register(self, format: Format) -> None:
        self._formats[format.name] = format

    @property
    def writable(self) -> list[str]:
        return [format.name for format in self.values() if format.writer]

    def named(self, name: str, writable: bool = False) -> Format:
        """The format that the user means by `name`, in any letter case."""
        known = self.writable if writable else list(self)
        for format in map(self.__getitem__, known):
            if name.lower() in (format.name, *format.other_names):
                return format
        if name.lower() in self:
            raise UsageError(f"{name} cannot be written; choose from {', '.join(known)}")
        raise UsageError(f"the format must be one of {', '.join(known)}, not {name!r}")

    def for_output(self, path: PathName, name: str | None) -> str:
        """The format to write: the one that was named, or else the one that the path implies."""
        if not (name := name or self.by_extension(path)):
            known = ", ".join(self.writable)
            raise UsageError(f"the name {path} implies no format; give --to with one of {known}")
        return self.named(name, writable=True).name

    def writer(self, name: str) -> Callable[..., Any]:
        writer = self.named(name, writable=True).writer
        assert writer is not None
        return writer()

    def by_extension(self, path: PathName) -> str | None:
        """The name of the format with the longest extension that fits. `.gz` does not count."""
        name = PurePath(fspath(path)).name.lower().removesuffix(".gz")
        fitting = {
            end: format.name
            for format in self.values()
            for end in format.extensions
            if name.endswith(end)
        }
        return fitting[max(fitting, key=len)] if fitting else None
