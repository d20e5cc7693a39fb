"""Compile a function on first use, and load it cheaply ever after."""

import contextlib
import functools
import hashlib
import inspect
import logging
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

P = ParamSpec("P")
R = TypeVar("R")

# For functions that only kernels call: no Python wrapper to build, and no reference counting.
INLINED = {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "_nrt": False,
}

if hasattr(os, "register_at_fork"):
    # A child forked while another thread compiles would wait for this lock for ever.
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` with Numba when it is first called, and keep the result on disk.

    The kernel runs without the GIL. An array that is not contiguous, aligned and writable reaches
    it as a copy, so that flags never cause a second compilation. It may call compiled functions of
    its own folder: a change to any file there makes the cache stale.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)

    def on_new_types(*arguments: Any) -> Any:
        """Return what to call in place of the kernel. Calls with known types never come here."""
        if all(map(_is_plain, arguments)):
            return type(compiled)._compile_for_args(compiled, *arguments)
        return lambda *_: compiled(*_plain(arguments))

    compiled._cache, compiled._compile_for_args = _Cache(function), on_new_types
    return cast(Callable[P, R], compiled)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` as a part of the kernels that call it. It cannot allocate arrays."""
    return cast(Callable[P, R], numba.njit(**INLINED)(function))


def _is_plain(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_plain, value))
    return not isinstance(value, np.ndarray) or value.flags.carray


def _plain(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_plain, value))
    return value if _is_plain(value) else value.copy()


class _Cache(NullCache):  # type: ignore[misc]
    """Numba's disk cache, with a file for each build, so that no two processes disagree on one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        # Numba watches only the file that holds the function, and not those of its callees.
        self.sources = _digest(Path(inspect.getfile(function)).parent)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own method first imports all that a compiler needs, SciPy's linalg included.
        rtsys.initialize(context)
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            if loaded := self._open(signature, context.codegen())._load_overload(
                signature, context
            ):
                return loaded
        _announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            cache = self._open(signature, compiled.codegen)
            cache.flush()  # In case the index is damaged.
            cache.save_overload(signature, compiled)
        except OSError:
            _warn_unsaved()

    def _open(self, signature: Any, codegen: Any) -> Any:
        try:
            cache = FunctionCache(self.function)
        except RuntimeError as error:
            raise OSError("no cache folder is writable") from error
        build = repr((self.sources, signature, codegen.magic_tuple(), numba.__version__))
        name = f"{cache._impl.filename_base}-{hashlib.sha256(build.encode()).hexdigest()[:16]}"
        cache._cache_file = IndexDataCacheFile(cache.cache_path, name, self.sources)
        return cache


@functools.cache
def _digest(folder: Path) -> bytes:
    sources = sorted({*folder.glob("*.py"), Path(__file__)})
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


@functools.cache
def _announce() -> None:
    logging.getLogger("paraph").info("Compiling for this processor; later runs will skip this.")


@functools.cache
def _warn_unsaved() -> None:
    logging.getLogger("paraph").warning(
        "Cannot keep the compiled code: set NUMBA_CACHE_DIR to a writable folder."
    )
