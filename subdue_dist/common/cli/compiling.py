"""What both `compile` commands share: running other commands only so that their kernels compile.

Numba compiles a kernel for the types that it is called with, and a real run gets those right.
"""

import logging
import os
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from subdue_dist.common.errors import SetupError
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.ranks import Ranks


def compile_ahead(
    job: Job,
    commands: ModuleType,
    files: Mapping[str, str],
    lines: Sequence[str],
    *calls: Callable[[], None],
) -> None:
    """Run the command lines, where `@NAME` is a file in a temporary folder, and then the calls."""
    with tempfile.TemporaryDirectory(prefix="subdue-") as folder, _saving():
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        for done, line in enumerate(lines):
            if job.stop_reason():
                return
            name, *words = (word.replace("@", folder + os.sep) for word in line.split())
            job.progress(f"Compiling `{name}`, step {done + 1} of {len(lines)}")
            _run_silently(getattr(commands, name), words)
        for call in calls:
            call()
    print("Everything is compiled for this machine.")


def _run_silently(command: ModuleType, words: Sequence[str]) -> None:
    command.add_arguments(parser := ArgumentParser())
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        command.run(Job(Execution(), Ranks()), parser.parse_args(words))


@contextmanager
def _saving() -> Iterator[None]:
    """Other commands go on if the code cannot be saved. Here that would be work for nothing."""

    def refuse_unsaved(record: logging.LogRecord) -> bool:
        if "cannot be saved" in record.getMessage():
            raise SetupError(record.getMessage())
        return False

    log = logging.getLogger("subdue_dist.common.jit.compile")
    log.addFilter(refuse_unsaved)
    try:
        yield
    finally:
        log.removeFilter(refuse_unsaved)
