"""The one family of exceptions that both packages raise."""

from os import PathLike


class MiningError(Exception):
    """A failure whose message is meant for the user."""

    exit_status = 1


class UsageError(MiningError, ValueError):
    """An option or argument that makes no sense, alone or beside another."""

    exit_status = 2


class InputError(MiningError, ValueError):
    """Input that cannot be read. It has a `path`, a `line` and a `cause`."""

    exit_status = 2

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class SetupError(MiningError):
    """The machine lacks something; the message names the remedy."""
