"""The full format of 2007, the edition whose layout real files confirm."""

import math

import numpy as np

from paraph.formats.iso import channels
from paraph.formats.limits import check_points
from paraph.signature import Floats, Signature

_TOP = 65535
_MAX_SCALE = 65520
_FINEST_PER_METER = 64_000  # Round, and held exactly by a scale's 11 bits.

Scaled = tuple[Floats, float | None]  # Counts, and how many make one unit.


def write(signature: Signature) -> bytes:
    scaled = _positions(signature)
    if signature.t is not None:
        scaled["DT"] = _steps(signature.t)
    if signature.pressure is not None:
        scaled["F"] = _force(signature.pressure)
    scaled["S"] = np.ones(len(signature)), None
    if signature.channels.keys() >= {"azimuth", "altitude"}:
        scaled["A"] = signature.channels["azimuth"] % 360 * 100, 100
        scaled["E"] = signature.channels["altitude"].clip(0, 90) * 100, 100

    # Strokes are set apart by one point in the air, where and when the earlier one ended.
    lifts = [stroke.stop for stroke in signature.strokes[:-1]]
    check_points(count := len(signature) + len(lifts))
    points = np.empty(count, channels.point_type(list(scaled)))
    mask, descriptions = 0, b""
    for name, (counts, scale) in scaled.items():
        lifted = 0 if name in ("DT", "F", "S") else counts[[lift - 1 for lift in lifts]]
        offset = channels.OFFSET * (name in channels.SIGNED)
        points[name] = np.insert(counts, lifts, lifted).round() + offset
        mask |= 0x8000 >> channels.NAMES.index(name)
        descriptions += b"\x80" + channels.encode_scale(scale).to_bytes(2) if scale else b"\0"
    header = channels.MAGIC + channels.EDITION_2007 + mask.to_bytes(2) + descriptions + b"\0\0"
    return header + count.to_bytes(3) + points.tobytes()


def _positions(signature: Signature) -> dict[str, Scaled]:
    """Keep a device's own counts if they fit, and else use as much of the range as can be."""
    ink = np.stack([signature.x, signature.y])
    per_meter = (signature.units_per_mm or 0) * 1e3
    if np.abs(ink).max() >= channels.OFFSET or (ink % 1).any():
        ink -= (ink.min(axis=1, keepdims=True) + ink.max(axis=1, keepdims=True)) / 2
        zoom = (channels.OFFSET - 1) / max(np.abs(ink).max(), 1e-30)
        if per_meter * zoom >= _FINEST_PER_METER and np.abs(ink).max() > per_meter / 200:
            zoom = _FINEST_PER_METER / per_meter
        ink, per_meter = ink * zoom, per_meter * zoom
    scale = per_meter if 1 <= per_meter <= _MAX_SCALE else None
    return {"X": (ink[0], scale), "Y": (ink[1], scale)}


def _steps(t: Floats) -> Scaled:
    per_second = 10_000 if np.diff(t).max(initial=0) < 6.5 else 1_000
    return np.diff(((t - t[0]) * per_second).round(), prepend=0).clip(0, _TOP), per_second


def _force(pressure: Floats) -> Scaled:
    pressure = pressure - min(0, pressure.min())
    if pressure.max() <= _TOP and not (pressure % 1).any():
        return pressure, None
    scale = 2.0 ** math.floor(math.log2(_TOP / max(pressure.max(), 1e-30)))
    return pressure * scale, scale if 2**-16 <= scale <= _MAX_SCALE else None
