"""Finding the events of all strokes at once."""

import math

import numpy as np

from paraph.methods.events.alphabet import EVENTS, GAP, POINT, EventString, mask
from paraph.methods.sampling import Points, stroke_ends, thinned
from paraph.signature import Floats, Integers

_MAX_REACH = 64  # Points on either side that the filter takes in.


def detect(
    points: Points, *, wanted: int, min_points: int, ends: bool, combine: bool
) -> EventString:
    """Return the string of the events whose bits are set in `wanted`."""
    x, y, t, pressure, stroke = points
    first, last = stroke_ends(stroke)
    inked = np.flatnonzero(stroke[1:] == stroke[:-1])
    vx, vy = ((np.diff(values) / np.diff(t))[inked] for values in (x, y))
    every = np.arange(len(t))
    signals = {"x": (x, every), "y": (y, every), "v_x": (vx, inked), "v_y": (vy, inked)}
    signals["v"] = np.hypot(vx, vy), inked
    if pressure is not None:
        signals["p"] = pressure, every

    symbols = np.zeros(len(t), dtype=np.int64)
    for name, (values, at) in signals.items():
        if wanted & mask(name):
            turns, peak = _extrema(values, stroke[at], ends)
            symbols[at[turns]] |= mask(name) << peak
    sizes = last - first + 1
    short = sizes < min_points
    symbols[short.repeat(sizes)] = 0
    symbols[first[short]] = _directions(x[last] - x[first], y[last] - y[first])[short]

    symbols = np.insert(symbols, last + 1, GAP) & wanted
    members = symbols[:, None] if combine else symbols[:, None] & 1 << np.arange(len(EVENTS))
    at, member = np.nonzero(members)
    kept = thinned(len(at))
    return EventString(members[at, member][kept], np.insert(t, last + 1, t[last])[at[kept]])


def _extrema(values: Floats, stroke: Integers, ends: bool) -> tuple[Integers, Integers]:
    """Return where a signal turns within a stroke, and 1 for each maximum or 0 for a minimum.

    A plateau turns at its first point, or not at all if the signal goes on in the same direction.
    """
    steps = values[1:] - values[:-1]
    rounding = 1e-9 * np.abs(values).max(initial=0)
    moves = np.flatnonzero((np.abs(steps) > rounding) & (stroke[1:] == stroke[:-1]))
    rising = (steps[moves] > 0).astype(np.int64)
    opens = np.diff(stroke[moves], prepend=-1) != 0
    closes = np.roll(opens, -1)
    turns = np.where(closes, ends, rising != np.roll(rising, -1))
    starts = opens & ends
    return (
        np.append(moves[turns] + 1, stroke.searchsorted(stroke[moves[starts]])),
        np.append(rising[turns], 1 - rising[starts]),
    )


def _directions(dx: Floats, dy: Floats) -> Integers:
    """Code short strokes by the nearest of 8 directions, clockwise from up, or as a point."""
    octant = np.rint(np.arctan2(dx, dy) / (np.pi / 4)).astype(np.int64) % 8
    return np.where((dx == 0) & (dy == 0), POINT, mask("↑") << octant)


def low_pass(points: Points, cutoff: float) -> Points:
    """Smooth each stroke with a Gaussian filter that halves the power at `cutoff` Hz."""
    x, y, t, pressure, stroke = points
    steps = np.diff(t)[stroke[1:] == stroke[:-1]]
    if not len(steps):
        return points
    sigma = math.sqrt(math.log(2)) / (2 * math.pi * cutoff) / np.median(steps)
    reach = min(math.ceil(3 * sigma), _MAX_REACH)
    offsets = np.arange(-reach, reach + 1)
    window = np.exp(-((offsets / sigma) ** 2) / 2)

    # Past its ends a stroke is mirrored through them, which keeps their place and speed.
    first, last = stroke_ends(stroke)
    low, high = (end.repeat(last - first + 1)[:, None] for end in (first, last))
    wanted = np.arange(len(t))[:, None] + offsets
    inside = wanted.clip(low, high)
    mirrored = (2 * inside - wanted).clip(low, high)

    def smooth(values: Floats) -> Floats:
        around = 2 * values[inside] - values[mirrored] - values[:, None]
        return np.asarray(values + around @ window / window.sum())

    return Points(smooth(x), smooth(y), t, None if pressure is None else smooth(pressure), stroke)
