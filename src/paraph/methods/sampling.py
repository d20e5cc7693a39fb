"""What the papers' two methods share: a bounded series of points."""

from typing import NamedTuple

import numpy as np

from paraph.arguments import number
from paraph.signature import Floats, Integers, Signature, steady_clock

MAX_LENGTH = 2_000  # Points or symbols: 20 s of ink at 100 Hz.


class Points(NamedTuple):
    """Pen-down points on a strictly increasing clock."""

    x: Floats
    y: Floats
    t: Floats
    pressure: Floats | None
    stroke: Integers


def sample(signature: Signature, rate: float | None) -> Points:
    """Sample each stroke from end to end at about `rate` Hz, or keep the points as recorded."""
    clock = steady_clock(signature)
    t, stroke = clock, signature.stroke
    if rate is not None:
        first, last = stroke_ends(stroke)
        spans = clock[last] - clock[first]
        steps = np.rint(spans * rate).astype(np.int64)
        offsets = np.concatenate(([0], (steps + 1).cumsum()))
        kept = thinned(offsets[-1])
        stroke = offsets.searchsorted(kept, side="right") - 1
        t = clock[first][stroke] + (kept - offsets[stroke]) * (spans / steps.clip(1))[stroke]
    else:
        kept = thinned(len(t))
        t, stroke = t[kept], stroke[kept]

    def at(values: Floats) -> Floats:
        return np.asarray(np.interp(t, clock, values - values[0]))

    pressure = None if signature.pressure is None else at(signature.pressure)
    return Points(at(signature.x), at(signature.y), t, pressure, stroke)


def thinned(count: int) -> Integers:
    """Return evenly spread indices, so that all of a long signature is still judged."""
    length = min(count, MAX_LENGTH)
    return np.arange(length) * (count - 1) // max(length - 1, 1)


def stroke_ends(stroke: Integers) -> tuple[Integers, Integers]:
    """Return the indices of each stroke's first and last points."""
    lifts = np.flatnonzero(stroke[1:] != stroke[:-1])
    return np.append(0, lifts + 1), np.append(lifts, len(stroke) - 1)


def frequency(name: str, value: object) -> float | None:
    """Check a setting in Hz, which None turns off."""
    return None if value is None else number(name, value, 1, 1_000)
