"""What the network sees of a track: 21 signals at 100 Hz, none with a unit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.methods.learned.track import Track

CHANNELS = 21
DECIMATION = 2  # A track's samples to each of these.
Singles = NDArray[np.float32]

_REACH = 7
_GAUSSIAN = np.exp(-0.5 * (np.arange(-_REACH, _REACH + 1) / 2.0) ** 2)  # 10 ms: -3 dB at 13 Hz.
_GAUSSIAN /= _GAUSSIAN.sum()
_AT_REST = 0.05  # Of the mean speed. Slower than this, direction is noise and fades out.
_LIMIT = 4.0


def channels(track: Track) -> Singles:
    """Return an array of shape (samples, CHANNELS), each column of about unit spread."""
    position, contact = _smoothed(track.position), _smoothed(track.contact)
    inked = contact.sum() + 1e-9
    velocity = _change(position)
    velocity /= np.abs(velocity) @ contact / inked + 1e-12
    speed = np.abs(velocity)
    log_speed = np.log(speed + 2 * _AT_REST)
    heading = velocity / (speed + _AT_REST)
    acceleration = _change(velocity)
    along_path = acceleration * heading.conj()
    turning = (_change(heading) * heading.conj()).imag
    log_radius = np.log((speed + _AT_REST) / (np.abs(turning) + 0.02))
    pressure = contact if track.pressure is None else _smoothed(track.pressure)
    has_pressure = track.pressure is not None
    # Against the mean pressure, so that neither a pen's range nor a lift counts here.
    excess = pressure * (inked / (pressure.sum() + 1e-9)) - contact

    centered = [position.real, position.imag, velocity.real, velocity.imag, speed, log_speed]
    centered += [along_path.real, log_radius, _change(pressure) * has_pressure]
    signed = [along_path.imag, excess * has_pressure]
    compressed = [velocity.real, velocity.imag, 4 * acceleration.real, 4 * acceleration.imag]
    plain = [1.4 * heading.real, 1.4 * heading.imag, 4 * turning, 4 * _change(log_speed)]
    plain += [2 * contact - 1.4, np.full(len(speed), has_pressure)]

    rows = np.array(centered + signed + compressed + plain, dtype=np.float32)
    first, second, third = np.cumsum((len(centered), len(signed), len(compressed)))
    rows[:first] -= rows[:first].mean(axis=1, keepdims=True)
    scaled = rows[:second]
    scaled /= np.sqrt(np.einsum("ij,ij->i", scaled, scaled) / len(speed))[:, None] + 1e-4
    np.arcsinh(rows[second:third], out=rows[second:third])
    return rows.clip(-_LIMIT, _LIMIT, out=rows).T


def _smoothed(values: NDArray[Any]) -> NDArray[Any]:
    """Low-pass, and halve the rate."""
    padded = values.take(np.arange(-_REACH, len(values) + _REACH), mode="clip")
    return np.convolve(padded, _GAUSSIAN, mode="valid")[::DECIMATION]


def _change(values: NDArray[Any]) -> NDArray[Any]:
    padded = np.concatenate((values[:1], values, values[-1:]))
    return np.asarray((padded[2:] - padded[:-2]) * 0.5)
