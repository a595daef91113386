"""Running programs as a user does."""

import os
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

SCRIPTS = Path(sysconfig.get_path("scripts"))
TOY = [sys.executable, "-m", "tests.common.toy"]
SUBDUE = [SCRIPTS / "subdue"]
TREEMINE = [SCRIPTS / "treemine"]
# Only a guard against hangs: a run may have to compile on a loaded machine.
PATIENCE = 300


def mpiexec(size):
    return [SCRIPTS / "mpiexec", "-n", size]


def run(*command, env=None, **options):
    defaults = {"capture_output": True, "text": True, "timeout": PATIENCE}
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    return subprocess.run(list(map(str, command)), env=environment, **defaults | options)


def succeed(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stderr
    return result


@contextmanager
def started(*command, **options):
    defaults = {"stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(list(map(str, command)), **defaults | options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def errors(stderr):
    """The program's own messages, without those that a launcher adds."""
    assert "Traceback" not in stderr
    return [line.split(": error: ")[1] for line in stderr.splitlines() if "toy: error: " in line]


def listing(folder):
    return sorted(path.name for path in folder.iterdir())


def numbers(path):
    return sorted(map(int, path.read_text().split()))
