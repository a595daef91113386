"""Progress on standard error: a bar on a terminal, a plain line now and then in a log."""

import sys
import time
from datetime import timedelta
from typing import Any

from subdue_dist.common.io.notes import unasked

_FIRST_BAR_SECONDS, _BAR_SECONDS = 0.5, 0.1
_FIRST_LINE_SECONDS, _LONGEST_SILENCE = 2.0, 300.0


class Progress:
    """Shows nothing at first, so that a quick run prints only its result."""

    def __init__(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        self._is_terminal = is_shown and sys.stderr.isatty()
        self._started = time.monotonic()
        self._next = _FIRST_BAR_SECONDS if self._is_terminal else _FIRST_LINE_SECONDS
        self._bar: Any = None

    def show(self, text: str, done: float | None, total: float | None) -> None:
        elapsed = time.monotonic() - self._started
        if not self._is_shown or elapsed < self._next:
            return
        clock = timedelta(seconds=int(elapsed))
        if self._is_terminal:
            self._next = elapsed + _BAR_SECONDS
            self._draw(f"{clock} {text}", done, total)
        else:
            self._next = elapsed + min(max(elapsed / 2, 5), _LONGEST_SILENCE)
            share = f" ({done / total:.0%})" if total and done is not None else ""
            self.note(f"[{clock}] {text}{share}")

    def note(self, text: str) -> None:
        if self._is_shown:
            self.clear()
            print(text, file=sys.stderr, flush=True)
        else:
            unasked(text)

    def clear(self) -> None:
        bar, self._bar = self._bar, None
        if bar is not None:
            bar.stop()

    def _draw(self, text: str, done: float | None, total: float | None) -> None:
        bar = self._bar = self._bar or _started_bar()
        task = bar.tasks[0]
        task.total = total
        bar.update(task.id, description=text, completed=done or 0, refresh=True)


def _started_bar() -> Any:
    from rich import console, progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    bar.start()
    bar.console.show_cursor()  # or a kill would leave the terminal without one
    return bar
