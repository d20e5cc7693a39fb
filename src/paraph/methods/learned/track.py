"""A signature on an even clock, free of its device's units, size and sample rate."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.signature import NOMINAL_RATE, Floats, Signature, steady_clock

Path = NDArray[np.complex128]  # Positions as x + iy.

RATE = 200.0  # Hz.
_MIN_SAMPLES = 16
_MAX_SAMPLES = 8_000  # 40 s, or 2,000 symbols. A longer signature is sped up to fit.
_AIR_SPEED = 2.0  # With no clock, how much faster the pen is taken to move when lifted.


class Track(NamedTuple):
    """The pen at 200 Hz. Between strokes it flies in a straight line, for as long as it paused.

    Attributes:
        position: Centred, and of unit RMS radius.
        contact: 1 on the surface and 0 in the air.
        pressure: From 0 to 1, and 0 in the air.
    """

    position: Path
    contact: Floats
    pressure: Floats | None

    @classmethod
    def of(cls, signature: Signature) -> "Track":
        clock, ticks = _clock_and_ticks(signature)
        position = np.interp(ticks, clock, _ink(signature))
        position -= position.sum() / len(ticks)
        position /= np.sqrt(np.vdot(position, position).real / len(ticks)) or 1.0
        # The stroke number is whole except on the way from one stroke to the next.
        contact = (np.interp(ticks, clock, signature.stroke) % 1 == 0).astype(np.float64)
        if signature.pressure is None:
            return cls(position, contact, None)
        force = signature.pressure - min(signature.pressure.min(), 0)
        return cls(position, contact, np.interp(ticks, clock, force / force.max()) * contact)

    def turned(self, radians: float) -> "Track":
        return self._replace(position=self.position * np.exp(1j * radians))


def times(signature: Signature) -> Floats:
    """Return when each sample of the signature's track falls on its steady clock."""
    clock, ticks = _clock_and_ticks(signature)
    return np.asarray(np.interp(ticks, clock, steady_clock(signature)))


def _clock_and_ticks(signature: Signature) -> tuple[Floats, Floats]:
    """Return the seconds of the signature's points, and those of the track's samples."""
    clock = _paced(signature) if signature.t is None else steady_clock(signature)
    count = int(clock[-1] * RATE + 1.5)
    fitting = min(max(count, _MIN_SAMPLES), _MAX_SAMPLES)
    return clock, np.arange(fitting) * (1 / RATE if fitting == count else clock[-1] / (fitting - 1))


def _ink(signature: Signature) -> Path:
    return np.asarray((signature.x - signature.x[0]) + 1j * (signature.y - signature.y[0]))


def _paced(signature: Signature) -> Floats:
    """Return the clock of a pen that moves at a steady speed."""
    steps, lifted = np.abs(np.diff(_ink(signature))), np.diff(signature.stroke) > 0
    usual = steps[~lifted].sum() / max(np.count_nonzero(~lifted), 1) or 1.0
    ticks = np.clip(steps / usual / np.where(lifted, _AIR_SPEED, 1), 0.1, NOMINAL_RATE)
    return np.concatenate(([0.0], ticks.cumsum())) / NOMINAL_RATE
