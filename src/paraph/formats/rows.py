"""The one way from a device's raw rows to a `Signature`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.errors import FormatError
from paraph.formats.clock import JITTER, is_sound, mend, usual_step
from paraph.formats.limits import check_points, several
from paraph.signature import AirPath, Flags, Floats, Integers, Signature

Y_WAS_ASSUMED = "y was taken to grow upwards; if this is from a screen, give --flip-y"


def assemble(
    x: Floats,
    y: Floats,
    t: Floats | None = None,
    pressure: Floats | None = None,
    *,
    stroke: NDArray[Any] | None = None,
    touching: Flags | None = None,
    y_down: bool = False,
    channels: Mapping[str, Floats] | None = None,
    repairs: Iterable[str] = (),
    **details: Any,
) -> Signature:
    """Make a signature of rows as they were recorded, whose values are finite.

    Args:
        t: Seconds, on the device's own clock.
        stroke: Labels whose every change starts a stroke. So does a row after one in the air.
        touching: Which rows are on the surface. Left out, all are.
        details: Passed on to `Signature`.
    """
    check_points(len(x))
    notes = list(repairs)
    starts = np.zeros(len(x), dtype=bool)
    if stroke is not None:
        starts[1:] = stroke[1:] != stroke[:-1]
    if y_down:
        y = 0.0 - y
    ink: slice | Flags = slice(None)
    if touching is not None and not touching.all():
        starts[1:] |= ~touching[:-1]
        ink = touching
    if not len(x[ink]):
        raise FormatError("holds no pen-down points")
    if t is not None:
        t = _elapsed(x, y, t, starts, ink, notes)
    if pressure is not None and not np.count_nonzero(pressure[ink] != pressure[ink][0]):
        notes.append("pressure never varies, so it counts as absent")
    return Signature(
        x[ink],
        y[ink],
        None if t is None else t[ink],
        None if pressure is None else pressure[ink],
        stroke if isinstance(ink, slice) else starts.cumsum()[ink],
        channels={name: values[ink] for name, values in (channels or {}).items()},
        air=None if isinstance(ink, slice) else _air(x, y, t, ink, notes),
        repairs=notes,
        **details,
    )


def numbered(lengths: Sequence[int]) -> Integers:
    """Return the stroke of each point, given the length of each stroke."""
    return np.repeat(np.arange(len(lengths)), lengths)


def flipped(signature: Signature) -> Signature:
    """Turn a signature upside down."""
    air = signature.air
    return signature.replace(
        y=0.0 - signature.y, air=air and AirPath(air.x, 0.0 - air.y, air.t, air.before)
    )


def timed(signature: Signature, rate: float) -> Signature:
    """Give a signature the clock of a fixed rate, on which points in the air take time too."""
    rows, air = np.arange(len(signature)), signature.air
    if air:
        rows += np.searchsorted(air.before, rows, side="right")
        air_t = (np.arange(len(air)) + air.before - rows[0]) / rate
        air = AirPath(air.x, air.y, air_t.round(6), air.before)
    repairs = (*signature.repairs, f"time comes from the given rate of {rate:g} Hz")
    return signature.replace(t=((rows - rows[0]) / rate).round(6), air=air, repairs=repairs)


def _check_one_take(x: Floats, y: Floats, t: Floats, starts: Flags) -> None:
    """Refuse a clock that starts again while the pen leaps, unless it does so at every stroke."""
    restarts = (t[1:] == t[0]) & (t[:-1] > t[0] + 5 * JITTER)
    if restarts.any() and not (starts.any() and (t[starts] == t[0]).all()):
        leaps = np.hypot(np.diff(x), np.diff(y))
        restarts &= leaps > 10 * usual_step(leaps)
        if restarts.any():
            raise several(f"the clock starts again at point {restarts.argmax() + 2}")


def _elapsed(
    x: Floats, y: Floats, t: Floats, starts: Flags, ink: slice | Flags, notes: list[str]
) -> Floats | None:
    """Count seconds from the first touch, to the microsecond so that every unit gives the same."""
    if not is_sound(t):
        _check_one_take(x, y, t, starts)
        t = mend(t, starts[1:], notes)
    if len(t) > 1 and t[0] == t[-1]:
        notes.append("the clock never moves, so time counts as absent")
        return None
    elapsed: Floats = np.rint((t - t[ink][0]) * 1e6) / 1e6
    return elapsed


def _air(x: Floats, y: Floats, t: Floats | None, touching: Flags, notes: list[str]) -> AirPath:
    markers = ~touching & (x == 0) & (y == 0)  # What pads send when the pen is out of range.
    hover = ~touching & ~markers
    if markers.any():
        notes.append(f"marker rows at (0, 0) were dropped: {markers.sum()}")
    if hover.any():
        notes.append(f"points in the air were set aside: {hover.sum()}")
    return AirPath(x[hover], y[hover], None if t is None else t[hover], touching.cumsum()[hover])
