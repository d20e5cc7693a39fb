"""Checks on the settings that users give to a method."""

import numpy as np

from paraph.errors import MethodError


def number(name: str, value: object, least: float = 0, most: float = 1e6) -> float:
    """Return a setting as a float, or refuse it."""
    if not (isinstance(value, int | float | np.integer | np.floating) and least <= value <= most):
        raise MethodError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}")
    return float(value)


def frequency(name: str, value: object) -> float | None:
    return None if value is None else number(name, value, 1, 1_000)
