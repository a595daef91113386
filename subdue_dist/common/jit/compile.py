"""The decorators that turn a function into a cached Numba kernel.

Numba's own cache watches only the file that defines a kernel, so it would serve stale code after
a change to a kernel or constant that the file imports. Ours is stamped with all of those files.

This is the only file that uses Numba's private names. They give that stamp, a lock for many ranks,
kernels without reference counts, quicker compiling and a quicker start. pyproject.toml bounds the
version.
"""

import fcntl
import glob
import hashlib
import logging
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, codegen, compiler

from subdue_dist.common.errors import SetupError

Function = TypeVar("Function", bound=Callable[..., Any])

# A job shows these on the master, if it shows anything.
_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())
_FIRST_RUN = (
    "Compiling for this machine. Only the first run waits for this; the `compile` command does it "
    "all ahead."
)
_UNWRITABLE = (
    "The compiled code cannot be saved, so every run compiles it again. "
    "Set NUMBA_CACHE_DIR to a writable folder with some free space."
)

_numba: Any = numba  # its annotations lack the options and settings used here
_ROOT = Path(__file__).parents[3]
_OWN_IMPORT = re.compile(r"^from ((?:subdue_dist|treemine)[\w.]*) import (\([^)]*\)|.*)", re.M)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It allocates nothing: the caller brings every array.

    Without allocation there is no reference counting, which would otherwise dominate both the
    compile time and any loop that passes tuples of arrays around.
    """
    return _compiled(function)


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. It is cached as part of its callers."""
    return _internal(function, forceinline=False)


def inlined(function: Function) -> Function:
    """Like `inner`, but copied into each caller: for a hot helper that takes a tuple of arrays."""
    return _internal(function, forceinline=True)


def _internal(function: Function, forceinline: bool) -> Function:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return _numba.njit(
        error_model="numpy", forceinline=forceinline, pipeline_class=_HelperCompiler, **options
    )(function)


class _HelperLibrary(codegen.JITCodeLibrary):
    """A helper's code, which is optimised and made machine code only as part of a kernel.

    Numba would do both for each helper, with all that it calls: once for each level of calls.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _HelperCompiler(compiler.Compiler):
    def compile_extra(self, func: Callable[..., Any]) -> Any:
        context = self.state.targetctx
        library = self.state.library = _HelperLibrary(context.codegen(), func.__qualname__)
        self.state.flags.no_compile = True
        compiled = super().compile_extra(func)
        # Callers look a helper up by its entry point. Any built-in method of its own will serve.
        key = library.__sizeof__
        context.insert_user_function(key, compiled.fndesc, [library])
        return compiled._replace(entry_point=key)


def _compiled(function: Function) -> Function:
    # Without the GIL, the master can answer other ranks while its own kernel runs.
    jit = _numba.njit(error_model="numpy", no_cfunc_wrapper=True, nogil=True, _nrt=False)
    dispatcher: Any = jit(function)
    if _numba.config.DISABLE_JIT:
        return dispatcher
    try:
        _replace(dispatcher, "_cache", _SharedCache(function))
    except RuntimeError:
        _log.warning(_UNWRITABLE)
    else:
        _replace(dispatcher, "compile", dispatcher._cache.unlocking(dispatcher.compile))
    return dispatcher


def _replace(owner: object, name: str, value: object) -> None:
    """Setting a name that Numba no longer reads would serve stale code in silence."""
    if not hasattr(owner, name):
        raise SetupError(
            f"Numba {numba.__version__} has no {type(owner).__name__}.{name}, which the cache of "
            "compiled code needs; reinstall subdue-dist to get a version of Numba that it supports"
        )
    setattr(owner, name, value)


class _SharedCache(caching.FunctionCache):
    """A process that misses takes a lock until it has compiled; the others wait, then load."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        _replace(self._cache_file, "_source_stamp", _stamp(Path(function.__code__.co_filename)))
        self._stem = Path(self.cache_path, self._impl.filename_base)
        self._lock = ExitStack()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import all that compiling needs, and build its runtime for reference
        # counts, which no kernel uses: a third of a warm start.
        if (compiled := self._load_overload(sig, target_context)) is not None:
            return compiled
        _log.warning(_FIRST_RUN)
        # Some file systems have no locks. Each rank then compiles, which is only slower.
        with suppress(OSError):
            lock_file = self._stem.with_name(f"{self._stem.name}.lock")
            fcntl.flock(self._lock.enter_context(lock_file.open("ab")), fcntl.LOCK_EX)
        # Ranks that waited load one after another, so they too take the quick way.
        return self._load_overload(sig, target_context) or super().load_overload(
            sig, target_context
        )

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            # Numba writes the index before the code, and reuses file names. A reader in between,
            # or after a kill, would be handed the code of an older source.
            current = self._cache_file._load_index().values()
            for file in self._stem.parent.glob(f"{glob.escape(self._stem.name)}.*.nbc"):
                if file.name not in current:
                    file.unlink(missing_ok=True)
            super().save_overload(sig, data)
        except OSError:
            _log.warning(_UNWRITABLE)

    def unlocking(self, compile_for: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def compile_and_unlock(signature: Any) -> Any:
            with self._lock:
                return compile_for(signature)

        return compile_and_unlock


@cache
def _stamp(module: Path) -> str:
    sources, pending = set(), [module]
    while pending:
        if (source := pending.pop()) not in sources:
            sources.add(source)
            pending += _own_imports(source)
    return hashlib.sha256(b"".join(map(_source, sorted(sources)))).hexdigest()


_source = cache(Path.read_bytes)


@cache
def _own_imports(module: Path) -> list[Path]:
    imports = _OWN_IMPORT.findall(_source(module).decode())
    return [file for origin, names in imports for file in _files_of(origin, names)]


def _files_of(origin: str, names: str) -> list[Path]:
    """The module itself, or those of the names that are modules of a package."""
    if file := _module_file(origin):
        return [file]
    return list(
        filter(None, (_module_file(f"{origin}.{name}") for name in re.findall(r"\w+", names)))
    )


@cache
def _module_file(name: str) -> Path | None:
    file = _ROOT / f"{name.replace('.', '/')}.py"
    return file if file.is_file() else None
