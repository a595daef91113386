"""The signals that ask a run to stop and write what it knows.

Only the command lines and the ranks that we start catch them. A caller of the API keeps its own
handlers, and gets the usual `KeyboardInterrupt`.
"""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from subdue_dist.common.errors import MiningError

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1)
# Launchers and `timeout` deliver one interrupt twice; only a later one is the user insisting.
_ECHO_SECONDS = 1.0
_READING_GRACE_SECONDS = 5


class _Catcher:
    def __init__(self) -> None:
        self.first: signal.Signals | None = None
        self.first_at = 0.0
        self.delegate: int | None = None
        self.is_reading = False

    def handle(self, number: int, _frame: FrameType | None) -> None:
        if self.first is None:
            self.first, self.first_at = signal.Signals(number), time.monotonic()
            self.forward()
            signal.alarm(_READING_GRACE_SECONDS)
            _acknowledge()
        elif number == signal.SIGINT and time.monotonic() - self.first_at > _ECHO_SECONDS:
            raise KeyboardInterrupt

    def end_grace(self, _number: int, _frame: FrameType | None) -> None:
        if self.is_reading:
            raise MiningError(f"{stop_reason()} while reading the input, so there is no result")

    def forward(self) -> None:
        if self.first is not None and self.delegate is not None:
            with suppress(ProcessLookupError):
                os.kill(self.delegate, self.first)


_catcher = _Catcher()


@contextmanager
def caught() -> Iterator[None]:
    """Record stop signals instead of dying of them. A second Ctrl-C interrupts at once."""
    previous = {number: signal.signal(number, _catcher.handle) for number in _STOPS}
    previous[signal.SIGALRM] = signal.signal(signal.SIGALRM, _catcher.end_grace)
    try:
        yield
    finally:
        if _catcher.first is not None:
            signal.alarm(0)
        _catcher.first = None
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def forwarded(process: int) -> Iterator[None]:
    """Pass a stop signal on to `process`, even one that was caught before now."""
    _catcher.delegate = process
    _catcher.forward()
    try:
        yield
    finally:
        _catcher.delegate = None


@contextmanager
def reading() -> Iterator[None]:
    """A reader cannot stop half way, and may be stuck on a pipe: a signal soon ends the run."""
    outer, _catcher.is_reading = _catcher.is_reading, True
    try:
        yield
    finally:
        _catcher.is_reading = outer


def stop_reason() -> str | None:
    """Which stop signal this process has caught, in words."""
    if _catcher.first is None:
        return None
    return "interrupted" if _catcher.first == signal.SIGINT else f"signal {_catcher.first.name}"


def seconds_since_terminated() -> float:
    """How long ago this process caught SIGTERM; 0 if it has not."""
    return time.monotonic() - _catcher.first_at if _catcher.first == signal.SIGTERM else 0.0


def _acknowledge() -> None:
    """Only the terminal's foreground process says this, so it is said once."""
    with suppress(OSError):
        if os.tcgetpgrp(2) == os.getpgrp():
            os.write(2, b"\nStopping. Ctrl-C again quits without a result.\n")
