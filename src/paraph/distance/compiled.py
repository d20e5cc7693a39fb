"""Compile a function on first use, and load it cheaply ever after."""

import functools
import hashlib
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` with Numba when it is first called, and keep the result on disk.

    The kernel runs without the GIL, takes positional arguments, and is called from Python only.
    Arrays reach it contiguous, aligned and writable (copied if need be), so that their flags never
    cause a second compilation. It may call `numba.njit` functions of its own folder: a change to
    any file there makes the cache stale.
    """

    @functools.cache
    def dispatcher() -> Any:
        compiled = numba.njit(nogil=True, error_model="numpy")(function)
        compiled._cache = _Cache(function)
        return compiled

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        plain = [a.copy() if type(a) is np.ndarray and not a.flags.carray else a for a in arguments]
        return dispatcher()(*plain)

    return call  # type: ignore[return-value]


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba watches only the file that holds the function, and not those of its callees.
        self._cache_file._source_stamp = _digest(Path(inspect.getfile(function)).parent)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own method first imports all that a compiler needs, SciPy's linalg included.
        rtsys.initialize(context)
        loaded = self._load_overload(signature, context)
        if loaded is None:
            _announce()
        return loaded


@functools.cache
def _digest(folder: Path) -> bytes:
    sources = sorted({*folder.glob("*.py"), Path(__file__)})
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


@functools.cache
def _announce() -> None:
    logging.getLogger("paraph").info("Compiling for this processor; later runs will skip this.")
