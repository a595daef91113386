"""After `subdue compile` and `treemine compile`, no kernel is left to compile."""

import os
import subprocess
import sys

import pytest

# In a process of its own, so that the kernels of other tests do not count.
LEFT_OUT = """
import importlib, pathlib, re, sys

package = importlib.import_module(sys.argv[1])
assert importlib.import_module(f"{sys.argv[1]}.cli").main(["compile"]) == 0
root, count = pathlib.Path(package.__file__).parent, 0
for file in root.rglob("*.py"):
    for name in re.findall(r"^@kernel\\ndef (\\w+)", file.read_text("utf-8"), re.M):
        module = ".".join(file.relative_to(root.parent).with_suffix("").parts)
        count += 1
        if not getattr(importlib.import_module(module), name).signatures:
            print(f"add a run that reaches {module}.{name} to commands/compile.py")
assert count > 10
"""


@pytest.mark.skipif(
    "NUMBA_DISABLE_JIT" in os.environ or "NUMBA_BOUNDSCHECK" in os.environ,
    reason="the usual cache is the one that counts",
)
@pytest.mark.parametrize("package", ["subdue_dist", "treemine"])
def test_every_kernel_is_compiled(package):
    command = [sys.executable, "-c", LEFT_OUT, package]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == ["Everything is compiled for this machine."]
