"""Faults of capture on a touch screen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.formats.clock import usual_step
from paraph.signature import Flags, Floats

_LEAP = 15  # Usual steps. No hand goes this far in one sample, and straight back in the next.
_MIN_POINTS = 20  # Fewer have no usual step.


def strays(x: Floats, y: Floats, stroke: NDArray[Any], notes: list[str]) -> Flags:
    """Find lone points far off their stroke, which a resting wrist or a late event leaves."""
    stray = np.zeros(len(x), dtype=bool)
    if len(x) >= _MIN_POINTS:
        ink = x + 1j * y
        steps = np.abs(np.diff(ink))
        leap = np.minimum(steps[:-1], steps[1:])
        far = (leap > _LEAP * usual_step(steps)) & (leap > 5 * np.abs(ink[2:] - ink[:-2]))
        stray[1:-1] = far & (stroke[2:] == stroke[:-2])
    if stray.any():
        notes.append(f"lone points far off their stroke were dropped: {stray.sum()}")
    return stray


def regrouped(x: Floats, y: Floats, stroke: NDArray[Any], notes: list[str]) -> NDArray[Any]:
    """Hand back a stroke's last point, which throttling can deliver as the next one's first."""
    if len(x) < _MIN_POINTS:
        return stroke
    steps = np.hypot(np.diff(x), np.diff(y))
    first = (stroke[:-2] != stroke[1:-1]) & (stroke[1:-1] == stroke[2:])
    late = np.flatnonzero(
        first & (steps[1:] > np.maximum(_LEAP * usual_step(steps), 5 * steps[:-1]))
    )
    if len(late):
        notes.append(f"points were handed back to the stroke before: {len(late)}")
        stroke = stroke.copy()
        stroke[late + 1] = stroke[late]
    return stroke
