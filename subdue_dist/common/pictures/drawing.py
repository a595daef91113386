"""`draw` and `write_html` for both programs: what a subject is, and what is made of it."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io import json_file
from subdue_dist.common.io.files import PathName, check_apart, is_path, read_bytes
from subdue_dist.common.io.notes import Note
from subdue_dist.common.pictures.diagram import Figure
from subdue_dist.common.pictures.formats import picture_format, save_picture, svg
from subdue_dist.common.pictures.labels import file_name
from subdue_dist.common.pictures.limits import CARDS, PANELS
from subdue_dist.common.pictures.options import PictureOptions
from subdue_dist.common.pictures.page import check_page, save_page
from subdue_dist.common.pictures.report import Report, gallery
from subdue_dist.common.pictures.saved import Listing, best_listed, first_bytes, reading_result
from subdue_dist.common.results.kinds import Kinds
from subdue_dist.common.results.result import FORMAT, Fields, Result

_SAVED_RESULT = re.compile(rb'\W*format"\s*:\s*\d+\s*,\s*"kind"\s*:\s*"(\w+)"')


class Drawing(ABC):
    """A subject is a result, a pattern, the path of a saved result or listing, or else input data.

    A program says here how to tell and draw its own patterns, listings and data.
    """

    kinds: ClassVar[Kinds]
    listing_command: ClassVar[str]
    unit: ClassVar[str]
    terms: ClassVar[dict[str, str]]
    """The meaning of the measures in a listing."""
    newest_formats: ClassVar[dict[str, int]] = {}
    """For each kind whose saved form has a version of its own."""

    @abstractmethod
    def pattern_figure(self, subject: Any) -> Figure | None:
        """None for what is not a pattern."""

    @abstractmethod
    def data_figure(self, data: Any, top: int) -> Figure:
        """The first examples of a graph, or trees of a forest."""

    @abstractmethod
    def listing(self, path: PathName, start: bytes, data: Any = None) -> Listing | None:
        """None unless `start` shows that `--out` wrote the file. `data` is what was searched."""

    @abstractmethod
    def kept_input(self, subject: Any, document: Fields) -> Any:
        """The data that was searched, if the result keeps it."""

    def given_patterns(self, path: PathName) -> Report | None:
        """The page of a file of patterns in an input format, if the program writes such files."""
        return None

    def is_saved_result(self, start: bytes) -> bool:
        return bool((found := _SAVED_RESULT.match(start)) and found[1].decode() in self.kinds)

    def migrated(self, document: dict[str, Any]) -> Fields:
        """A saved result, as this version would have written it."""
        return document

    def draw(
        self,
        subject: Any,
        path: PathName,
        options: PictureOptions,
        note: Note,
        *,
        is_data: bool,
        load: Callable[[], Any],
        pick: Callable[[Any], Figure] | None,
    ) -> None:
        """`load` reads the subject as data, and `pick` draws the one example that was asked for."""
        check_apart(path, [subject])
        format = picture_format(path, options.to)
        figure = None if is_data else self._result_figure(subject, options.top)
        saved = None if figure is None else subject
        if figure is None:
            figure = pick(load()) if pick else self.data_figure(load(), options.top)
        elif pick:
            raise UsageError("an example or a tree is picked from data, not a pattern or a result")
        if figure.note:
            note(figure.note)
        with _reading(saved):
            save_picture(figure, path, format)

    def svg(self, subject: Any) -> str:
        return svg(self._result_figure(subject, PANELS) or self.data_figure(subject, PANELS))

    def write_html(
        self, subject: Any, path: PathName, source: Any, load: Callable[[Fields], Any]
    ) -> None:
        """`source` is the input that was searched, or None. `load` reads it for a result."""
        check_page(path, filter(is_path, [subject, source]))
        name = file_name(source) if is_path(source) else None
        with _reading(subject):
            start = first_bytes(subject) if is_path(subject) else b""
            document = self._document(subject, start)
            data = None if source is None else load(document or {})
            if document is not None:
                report = self.kinds.page(document, data or self.kept_input(subject, document))
            elif start and (patterns := self.listing(subject, start, data)):
                report, name = self._listing_report(patterns), file_name(subject)
            elif start and (given := self.given_patterns(subject)):
                report, name = given, file_name(subject)
            else:
                what = subject if is_path(subject) else f"a {type(subject).__name__}"
                raise UsageError(
                    f"a page is made from a whole result, or a listing's .summary, not from {what}."
                    " `draw` takes patterns and data"
                )
            save_page(report, path, name, {})

    def _result_figure(self, subject: Any, top: int) -> Figure | None:
        """None for data."""
        with _reading(subject):
            start = first_bytes(subject) if is_path(subject) else b""
            if (document := self._document(subject, start)) is not None:
                return self.kinds.page(document).figure(top)
            if start and (patterns := self.listing(subject, start)):
                cards, count, is_whole = best_listed(patterns, top)
                among = f"{count:,}" if is_whole else f"the file's first {count:,}"
                note = f"Shows the best {top} of {among} patterns." if top < count else ""
                return gallery(cards, len(cards))._replace(note=note)
        return self.pattern_figure(subject)

    def _document(self, subject: Any, start: bytes) -> Fields | None:
        if isinstance(subject, Result):
            return subject.to_fields()
        if not self.is_saved_result(start):
            return None
        document = json.loads(read_bytes(subject))
        newest = self.newest_formats.get(document.get("kind"), FORMAT)
        if (format := document.get("format", FORMAT)) not in range(1, newest + 1):
            raise InputError(f"the result has format {format}, not {newest}", subject)
        return self.migrated(document)

    def _listing_report(self, patterns: Listing) -> Report:
        cards, count, is_whole = best_listed(patterns, CARDS)
        return Report(
            self.listing_command,
            title="Patterns",
            introduction=f"This file is a listing that “{self.listing_command}” wrote.",
            cards=cards,
            total=count,
            ranking="by their edges times their support",
            terms=self.terms,
            unit=self.unit,
            remarks=[] if is_whole else [f"Only the file's first {count:,} patterns were ranked."],
            tells_status=False,
        )


def write_json(result: Result, path: PathName) -> None:
    """Write a result as `--json` does."""
    json_file.write_json(result.to_fields(), path)


def _reading(subject: Any) -> AbstractContextManager[None]:
    return reading_result(subject) if is_path(subject) else nullcontext()
