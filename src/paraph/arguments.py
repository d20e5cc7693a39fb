"""Checks at the door, on the kinds of argument that many public calls take."""

import math
import os
from numbers import Integral, Real
from pathlib import Path
from typing import TypeVar

from paraph.errors import InvalidArgument

T = TypeVar("T")


def whole(name: str, value: object, least: int, most: float = math.inf) -> int:
    """Return a whole number as a plain int, which JSON can hold where NumPy's would not do."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    end = "up" if most == math.inf else f"to {most:,}"
    raise InvalidArgument(f"{name} must be a whole number from {least} {end}")


def number(name: str, value: object, least: float = 0, most: float = 1e6) -> float:
    if isinstance(value, Real) and not value < least and value <= most:  # NaN fails the second.
        return float(value)
    raise InvalidArgument(f"{name} must be a number from {least:g} to {most:g}")


def flag(name: str, value: object) -> bool:
    """Refuse what is merely true or false: "no" from a form would switch an option on."""
    if isinstance(value, Integral) or type(value).__name__ in ("bool", "bool_"):  # Or NumPy's.
        return bool(value)
    raise InvalidArgument(f"{name} must be True or False, not {type(value).__name__}")


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise InvalidArgument(f"{name} must be of type {kind.__name__}, not {type(value).__name__}")
    return value


def path(name: str, value: object) -> Path:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(text, str) and text and "\0" not in text:
        return Path(text)
    raise InvalidArgument(f"{name} must be a path")
