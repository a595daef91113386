import shutil
import sys
from pathlib import Path

import numba
import pytest
from numba.core import caching

import subdue_dist.common
from subdue_dist.common.errors import SetupError
from subdue_dist.common.jit.compile import kernel
from tests.common.processes import TOY, succeed


@pytest.mark.ranks
def test_many_ranks_on_a_cold_cache_compile_once(tmp_path):
    env = {"NUMBA_CACHE_DIR": tmp_path, "NUMBA_DISABLE_JIT": 0}
    cold = succeed(*TOY, "add", 4, "--ranks", 3, env=env)
    assert cold.stdout == "10 after 1 compilations\n"
    warm = succeed(*TOY, "add", 4, env=env)
    assert (warm.stdout, warm.stderr) == ("10 after 0 compilations\n", "")


def test_an_unwritable_cache_costs_a_message_and_not_the_run(tmp_path):
    (tmp_path / "file").touch()
    env = {
        "NUMBA_CACHE_DIR": tmp_path / "file" / "cache",
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",  # root can write anywhere else
        "NUMBA_DISABLE_JIT": 0,
    }
    result = succeed(*TOY, "add", 4, env=env)
    assert result.stdout == "10 after 1 compilations\n"
    [message] = result.stderr.splitlines()
    assert "Set NUMBA_CACHE_DIR" in message


def test_the_first_run_says_that_it_compiles(tmp_path):
    result = succeed(*TOY, "add", 4, env={"NUMBA_CACHE_DIR": tmp_path, "NUMBA_DISABLE_JIT": 0})
    [message] = result.stderr.splitlines()
    assert message.startswith("Compiling")


def test_a_change_to_an_imported_file_is_compiled_in(tmp_path):
    package = tmp_path / "subdue_dist"
    shutil.copytree(Path(subdue_dist.common.__file__).parent, package / "common")
    (package / "__init__.py").touch()
    (package / "answer.py").write_text(
        "from subdue_dist.constants import ANSWER\n"
        "from subdue_dist.common.jit.compile import kernel\n"
        "print(kernel(lambda: ANSWER)())\n"
    )
    for answer in ("7", "42"):
        (package / "constants.py").write_text(f"ANSWER = {answer}")
        result = succeed(sys.executable, "-m", "subdue_dist.answer", cwd=tmp_path)
        assert (result.stdout, result.stderr) == (f"{answer}\n", "")


def test_a_private_name_that_numba_drops_is_an_error(monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", False)
    monkeypatch.setattr(caching.IndexDataCacheFile, "__init__", lambda self, **_: None)
    with pytest.raises(SetupError, match="_source_stamp"):
        kernel(lambda: 1)
