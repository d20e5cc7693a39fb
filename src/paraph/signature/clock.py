"""A clock that methods can divide by."""

from typing import cast

import numpy as np

from paraph.signature.trajectory import Floats, Signature

MAX_PAUSE = 1.0  # Seconds. A longer pause is an interruption, not part of the writer's rhythm.
NOMINAL_RATE = 100.0  # Hz, for signatures with no time.

_MIN_STEP = 1e-4  # Seconds.
_SKIPPED = 1.75  # A step this many times the usual one is a real gap, not a late stamp.
_WINDOW = np.bartlett(27)[1:-1]


def steady_clock(signature: Signature) -> Floats:
    """Return strictly increasing seconds from 0, with pauses capped at `MAX_PAUSE`.

    Digitisers sample evenly, but the stamps are added later, so they jitter, repeat and come in
    batches. Each ordinary step therefore becomes the mean of those around it. Pen lifts and
    skipped samples keep their length.
    """
    kept = vars(signature)  # The method and the replay check both ask, and neither may change it.
    if "_clock" not in kept:
        clock = _steadied(signature)
        clock.setflags(write=False)
        kept["_clock"] = clock
    return cast(Floats, kept["_clock"])


def _steadied(signature: Signature) -> Floats:
    if signature.t is None:
        return np.arange(len(signature)) / NOMINAL_RATE
    steps = np.minimum(signature.t[1:] - signature.t[:-1], MAX_PAUSE)
    inked = signature.stroke[1:] == signature.stroke[:-1]
    ticks = np.sort(steps[inked & (steps > 0)])
    if len(ticks):
        ordinary = inked & (steps < _SKIPPED * ticks[len(ticks) // 2])
        np.divide(_nearby(steps * ordinary), _nearby(ordinary * 1.0), out=steps, where=ordinary)
    clock = np.zeros(len(signature))
    np.maximum(steps, _MIN_STEP).cumsum(out=clock[1:])
    return clock


def _nearby(values: Floats) -> Floats:
    reach = len(_WINDOW) // 2
    return np.convolve(values, _WINDOW)[reach:-reach]
