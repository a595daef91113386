"""The decorators that turn a function into a cached Numba kernel.

Numba's own cache watches only the file that defines a kernel, so it would serve stale code after
a change to a kernel or constant that the file imports. Ours is stamped with all of those files.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^from ((?:subdue_dist|treemine)[\w.]*) import (\([^)]*\)|.*)", re.M)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It allocates nothing: the caller brings every array.

    Without allocation there is no reference counting, which would otherwise dominate both the
    compile time and any loop that passes tuples of arrays around.
    """
    return _compiled(function, _nrt=False)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that Python calls and that makes arrays of its own."""
    return _compiled(function, _nrt=True)


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. It is cached as part of its callers."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def _compiled(function: Function, **options: bool) -> Function:
    dispatcher: Any = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _SourceStampedCache(function)
    return dispatcher


class _SourceStampedCache(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _stamp(Path(function.__code__.co_filename))


@cache
def _stamp(module: Path) -> str:
    sources, pending = set(), [module]
    while pending:
        if (source := pending.pop()) not in sources:
            sources.add(source)
            pending += _own_imports(source)
    return hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources))).hexdigest()


@cache
def _own_imports(module: Path) -> list[Path]:
    files = []
    for origin, names in _OWN_IMPORT.findall(module.read_text(encoding="utf-8")):
        folder = _ROOT.joinpath(*origin.split("."))
        files += [folder.with_suffix(".py")]
        files += [folder / f"{name}.py" for name in re.findall(r"\w+", names)]
    return [file for file in files if file.is_file()]
