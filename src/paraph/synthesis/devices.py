"""A signature as another device would record it, or as a copier would disguise it.

These take real signatures too. The path in the air is dropped.
"""

import numpy as np
from numpy.random import Generator

from paraph.arguments import instance, number
from paraph.errors import LimitExceeded
from paraph.signature import MAX_POINTS, Floats, Signature, steady_clock
from paraph.synthesis.movement import check_rate

_FRAME_RATE = 60.0  # Hz.
_PAD = 600  # Pixels across.
_JITTER = 0.002  # Seconds, as a standard deviation.


def resampled(signature: Signature, rate: float) -> Signature:
    """Sample each stroke at `rate` Hz from its first point, keeping pauses and pressure."""
    instance("signature", signature, Signature)
    check_rate(rate)
    clock = _clock(signature)
    spans = [clock[stroke][[0, -1]] for stroke in signature.strokes]
    counts = [int((end - start) * rate + 1e-6) + 1 for start, end in spans]
    if sum(counts) > MAX_POINTS:
        raise LimitExceeded(f"{rate} Hz would give more than the limit of {MAX_POINTS:,} points")
    ticks = [start + np.arange(n) / rate for (start, _), n in zip(spans, counts, strict=True)]
    t: Floats = np.concatenate(ticks)

    def sample(values: Floats) -> Floats:
        return np.interp(t, clock, values)

    return signature.replace(
        x=sample(signature.x),
        y=sample(signature.y),
        t=None if signature.t is None else t,
        pressure=None if signature.pressure is None else sample(signature.pressure),
        stroke=np.repeat(np.arange(len(counts)), counts),
        channels={name: sample(values) for name, values in signature.channels.items()},
        air=None,
    )


def in_browser(signature: Signature, rng: Generator) -> Signature:
    """Record at 60 Hz, in whole pixels on a 600-pixel pad, with jittered stamps and no pressure."""
    instance("rng", rng, Generator)
    frames = resampled(signature, _FRAME_RATE)
    scale = rng.uniform(0.6, 0.95) * _PAD / (max(np.ptp(frames.x), np.ptp(frames.y)) or 1.0)
    x, y = (np.round((values - values.min()) * scale) for values in (frames.x, frames.y))
    if frames.t is None:
        return Signature(x, y, stroke=frames.stroke)
    stamps = np.maximum.accumulate(np.round(frames.t + rng.normal(0, _JITTER, len(frames)), 3))
    return Signature(x, y, stamps - stamps[0], stroke=frames.stroke)


def turned(signature: Signature, degrees: float) -> Signature:
    """Turn the ink anticlockwise about its mean point."""
    instance("signature", signature, Signature)
    number("degrees", degrees, least=-1e6)
    ink = signature.x + 1j * signature.y
    ink = (ink - ink.mean()) * np.exp(1j * np.radians(degrees)) + ink.mean()
    return signature.replace(x=ink.real, y=ink.imag, air=None)


def with_noise(signature: Signature, share_of_width: float, rng: Generator) -> Signature:
    """Add Gaussian noise to x and y, its standard deviation a share of the ink's width."""
    instance("signature", signature, Signature)
    instance("rng", rng, Generator)
    number("share_of_width", share_of_width)
    dx, dy = share_of_width * np.ptp(signature.x) * rng.normal(size=(2, len(signature)))
    return signature.replace(x=signature.x + dx, y=signature.y + dy, air=None)


def _clock(signature: Signature) -> Floats:
    """Return the steady clock, with the pauses between strokes at their full length."""
    clock = steady_clock(signature)
    if signature.t is not None:
        lifted = np.diff(signature.stroke) > 0
        cut = (np.diff(signature.t) - np.diff(clock)).clip(0) * lifted
        clock = clock + np.concatenate(([0.0], cut.cumsum()))
    return clock
