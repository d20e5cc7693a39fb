"""Finding a method by its name, its file or its settings."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from paraph.errors import MethodError
from paraph.methods.calibrated import CalibratedMethod
from paraph.methods.files import load
from paraph.methods.protocol import Method

DEFAULT = "learned"
SHIPPED = Path(__file__).with_name("shipped")

MethodSpec = str | os.PathLike[str] | Method[Any] | CalibratedMethod | None


def names() -> list[str]:
    """List the methods that come with paraph."""
    return sorted(path.stem for path in SHIPPED.glob("*.json"))


def resolve(method: MethodSpec = None) -> CalibratedMethod:
    """Return the method that a name, a file or a configured method stands for.

    A configured method has a calibration only if its settings are those of a shipped one.
    """
    if isinstance(method, CalibratedMethod):
        return method
    if method is None:
        return _shipped(DEFAULT)
    if isinstance(method, str) and method.lower() in names():
        return _shipped(method.lower())
    # Unlike Path.is_file, this takes a name that is too long for a file as no file.
    if isinstance(method, str | os.PathLike) and os.path.isfile(method):  # noqa: PTH113
        return load(method)
    if isinstance(method, Method) and not isinstance(method, type):
        kin = (_shipped(name) for name in names() if name.startswith(method.name))
        return next((fit for fit in kin if fit.version == method.version), CalibratedMethod(method))
    raise MethodError(f"{method!r} is not a method: use {', '.join(names())} or a method file")


@cache
def _shipped(name: str) -> CalibratedMethod:
    return load(SHIPPED / f"{name}.json")
