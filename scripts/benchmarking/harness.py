"""Times whole commands and prints rows of figures beside their targets.

A suite is a module with `PEERS`, the names of the peer programs that it can use, and
`run(bench)`. It skips what needs a peer or a data file that was not given.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | int | Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """Of the largest process."""
    output: str


@dataclass
class Bench:
    peers: dict[str, Path]
    data: Path | None
    scratch: Path
    repeats: int
    only: str = ""
    """A regular expression that picks rows of the survey."""
    misses: int = 0

    def data_file(self, name: str) -> Path | None:
        """A file under the data folder, such as `trees/gum.ptb.gz`, if it is there."""
        return self.data / name if self.data and (self.data / name).exists() else None

    def time(self, command: Command, stdin: Path | None = None, **environment: str) -> Timing:
        """Run a command once, in the scratch folder."""
        output = self.scratch / "stdout"
        with output.open("wb") as sink, Path(stdin or os.devnull).open("rb") as source:
            began = time.perf_counter()
            process = subprocess.Popen(
                [str(word) for word in command],
                stdin=source,
                stdout=sink,
                cwd=self.scratch,
                env=os.environ | environment,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        with output.open(errors="replace") as text:
            head = text.read(1 << 22)
        return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, head)

    def best(self, command: Command) -> Timing:
        """The fastest of several runs, so that the compile cache is warm."""
        return min((self.time(command) for _ in range(self.repeats)), key=lambda run: run.seconds)

    def ours(self, program: str, *arguments: str | int | Path) -> Timing:
        return self.best([installed(program), *arguments, "--quiet"])

    def table(self, *headings: str) -> None:
        print(f"\n| {' | '.join(headings)} | target |\n|{'---|' * (len(headings) + 1)}", flush=True)

    def row(self, *cells: object, met: bool | None = None) -> None:
        self.misses += met is False
        verdict = {None: "", True: "met", False: "MISSED"}[met]
        print(f"| {' | '.join(map(str, cells))} | {verdict} |", flush=True)


def installed(program: str) -> Path:
    return Path(sys.executable).with_name(program)
