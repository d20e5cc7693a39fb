"""One pen trajectory, checked once and never changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime
from itertools import pairwise
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.errors import InvalidSignature, LimitExceeded
from paraph.signature.svg import draw

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_POINTS = 50_000
_MAX_CHANNELS = 100
_NUMBERS = (int, float, np.integer, np.floating)
_MAX_MAGNITUDE = 1e18  # Far past any device, and squares stay finite in single precision.


@dataclass(frozen=True, init=False, repr=False, eq=False)
class AirPath:
    """Where the pen hovered, on the axes and clock of its signature.

    `before[i]` is the index of the first pen-down point that follows hover point `i`.
    """

    x: Floats
    y: Floats
    t: Floats | None
    before: Integers

    def __init__(self, x: ArrayLike, y: ArrayLike, t: ArrayLike | None, before: ArrayLike) -> None:
        x = _channel("air x", x)
        vars(self).update(
            x=x,
            y=_channel("air y", y, len(x)),
            t=None if t is None else _channel("air t", t, len(x)),
            before=_frozen(_channel("air before", before, len(x)).astype(np.int64)),
        )

    def __len__(self) -> int:
        return len(self.x)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AirPath) and _same(vars(self), vars(other))


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Signature:
    """The pen-down points of one signature, in writing order.

    Args:
        x, y: Position in any one unit, with y growing upwards.
        t: Seconds from any origin, never running backwards. A pause is a step in `t`.
        pressure: In any unit. Pressure that never varies counts as absent.
        stroke: The stroke of each point. A change of value starts the next stroke, and strokes
            are renumbered from 0. Left out, all points form one stroke.
        channels: Other values recorded at each point, such as `azimuth` and `altitude` (degrees).
        air: The path of the hovering pen.
        units_per_mm: The physical scale of `x` and `y`.
        device: What recorded the signature.
        recorded_at: When it was written.
        repairs: What a reader had to mend, in words.
        source: What to call the signature in messages, such as its file's name.

    `repairs` and `source` tell how the signature arrived, and take no part in equality.

    Raises:
        InvalidSignature: The values are not finite, differ in length, or time runs backwards.
        LimitExceeded: There are more than 50,000 points.

    >>> len(Signature([0, 1, 2], [0, 1, 0], t=[0.0, 0.01, 0.02]))
    3
    """

    x: Floats
    y: Floats
    t: Floats | None
    pressure: Floats | None
    stroke: Integers
    channels: Mapping[str, Floats]
    air: AirPath | None
    units_per_mm: float | None
    device: str | None
    recorded_at: datetime | None
    repairs: tuple[str, ...]
    source: str | None

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        t: ArrayLike | None = None,
        pressure: ArrayLike | None = None,
        stroke: ArrayLike | None = None,
        *,
        channels: Mapping[str, ArrayLike] | None = None,
        air: AirPath | None = None,
        units_per_mm: float | None = None,
        device: str | None = None,
        recorded_at: datetime | None = None,
        repairs: Iterable[str] = (),
        source: str | None = None,
    ) -> None:
        x = _channel("x", x)
        count = len(x)
        if count == 0:
            raise InvalidSignature("there are no pen-down points")
        _check_extras(count, channels, air, units_per_mm, device, recorded_at, source)
        others = {name: _channel(name, values, count) for name, values in (channels or {}).items()}
        vars(self).update(
            x=x,
            y=_channel("y", y, count),
            t=None if t is None else _clock(t, count),
            pressure=None if pressure is None else _varying(_channel("pressure", pressure, count)),
            stroke=_stroke_numbers(stroke, count),
            channels=MappingProxyType(others),
            air=air or None,
            units_per_mm=units_per_mm,
            device=device,
            recorded_at=recorded_at,
            repairs=_texts(repairs),
            source=source,
        )

    @property
    def strokes(self) -> list[slice]:
        """The points of each stroke."""
        starts = np.flatnonzero(self.stroke[1:] != self.stroke[:-1]) + 1
        return [slice(start, stop) for start, stop in pairwise([0, *starts.tolist(), len(self)])]

    @property
    def duration(self) -> float | None:
        """Seconds from the first point to the last, pauses included."""
        return None if self.t is None else float(self.t[-1] - self.t[0])

    def replace(self, **changes: Any) -> Self:
        """Return a checked copy with some of the constructor's arguments changed."""
        return replace(self, **changes)

    def to_svg(self) -> str:
        """Draw the ink as a plain SVG document."""
        return draw(self.x, self.y, self.strokes)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        # No pen data: a repr ends up in logs.
        return f"<Signature of {len(self)} points in {self.stroke[-1] + 1} strokes>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Signature) and _same(self._recorded(), other._recorded())

    def __hash__(self) -> int:
        return hash((len(self), self.x[-1], self.y[-1]))

    def __reduce__(self) -> tuple[Any, ...]:
        # For process pools: a read-only mapping cannot be sent as it is.
        return _rebuild, (self._arguments(),)

    def _arguments(self) -> dict[str, Any]:
        arguments = {field.name: getattr(self, field.name) for field in fields(self)}
        return arguments | {"channels": dict(self.channels)}

    def _recorded(self) -> dict[str, Any]:
        return self._arguments() | {"repairs": (), "source": None}


def _rebuild(arguments: dict[str, Any]) -> Signature:
    return Signature(**arguments)


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(_same(first[k], second[k]) for k in first)
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second)
    return bool(first == second)


def _check_extras(
    count: int, channels: Any, air: Any, units_per_mm: Any, device: Any, date: Any, source: Any
) -> None:
    """Refuse what could be stored but not read back."""
    if channels is not None and not (
        isinstance(channels, Mapping) and all(isinstance(name, str) for name in channels)
    ):
        raise InvalidSignature("channels must map names to sequences of numbers")
    if channels is not None and len(channels) > _MAX_CHANNELS:
        raise LimitExceeded(f"there are more than the limit of {_MAX_CHANNELS} further channels")
    if units_per_mm is not None and not (
        isinstance(units_per_mm, _NUMBERS) and 0 < units_per_mm < _MAX_MAGNITUDE
    ):
        raise InvalidSignature("units_per_mm must be a positive number")
    for name, value, kind in (
        ("air", air, AirPath),
        ("device", device, str),
        ("recorded_at", date, datetime),
        ("source", source, str),
    ):
        if not (value is None or isinstance(value, kind)):
            raise InvalidSignature(f"{name} must be of type {kind.__name__}")
    if air and (np.diff(air.before, prepend=0, append=count) < 0).any():
        raise InvalidSignature("air's before must hold indices of points, in order")


def _texts(repairs: Iterable[str]) -> tuple[str, ...]:
    if isinstance(repairs, str) or not isinstance(repairs, Iterable):
        raise InvalidSignature("repairs must be a list of texts")
    return tuple(map(str, repairs))


def _channel(name: str, values: ArrayLike, count: int | None = None) -> Floats:
    try:
        # NumPy would cast complex numbers, dates and durations without a word.
        if getattr(getattr(values, "dtype", None), "kind", None) in ("c", "m", "M"):
            raise TypeError
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InvalidSignature(f"{name} must be a sequence of numbers") from None
    if array.ndim != 1:
        raise InvalidSignature(f"{name} must have one dimension, not {array.ndim}")
    if len(array) > MAX_POINTS:
        raise LimitExceeded(f"{len(array):,} points are more than the limit of {MAX_POINTS:,}")
    if count is not None and len(array) != count:
        raise InvalidSignature(f"{name} has {len(array)} values for {count} points")
    in_range = np.abs(array) <= _MAX_MAGNITUDE
    if not in_range.all():
        point = in_range.argmin() + 1
        raise InvalidSignature(f"{name} is missing, infinite or out of range at point {point}")
    return _frozen(array)


def _clock(t: ArrayLike, count: int) -> Floats:
    seconds = _channel("t", t, count)
    backwards = seconds[1:] < seconds[:-1]
    if backwards.any():
        raise InvalidSignature(f"t runs backwards at point {backwards.argmax() + 2}")
    return seconds


def _varying(pressure: Floats) -> Floats | None:
    return pressure if (pressure != pressure[0]).any() else None


def _stroke_numbers(stroke: ArrayLike | None, count: int) -> Integers:
    numbers = np.zeros(count, dtype=np.int64)
    if stroke is not None:
        labels = _channel("stroke", stroke, count)
        (labels[1:] != labels[:-1]).cumsum(out=numbers[1:])
    return _frozen(numbers)


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array
