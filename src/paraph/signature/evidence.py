"""Which channels of a signature are judged."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from paraph.signature.trajectory import Signature

_POINTS_PER_RADIUS = 12  # Spacing of a traced shape, against the ink's RMS radius.
_MAX_TRACED_POINTS = 2_000


class Evidence(IntEnum):
    """Each level holds the channels of those below it."""

    SHAPE = 1
    TIMING = 2
    PRESSURE = 3

    @classmethod
    def shared_by(cls, signatures: Iterable[Signature]) -> "Evidence":
        """Return the most that every one of the signatures holds."""
        return min(
            cls.SHAPE if each.t is None else cls.TIMING if each.pressure is None else cls.PRESSURE
            for each in signatures
        )

    @property
    def channels(self) -> tuple[str, ...]:
        return ("shape", "timing", "pressure")[:self]

    @property
    def least(self) -> "Evidence":
        """The least that a template of this level judges: no probe lowers it to shape alone."""
        return min(self, Evidence.TIMING)

    def restrict(self, signature: Signature) -> Signature:
        """Return what a method may see of a signature at this level."""
        if self is Evidence.SHAPE:
            return _traced(signature)
        if self is Evidence.TIMING and signature.pressure is not None:
            return Signature(signature.x, signature.y, signature.t, stroke=signature.stroke)
        return signature


def _traced(signature: Signature) -> Signature:
    """Space the points evenly along the ink, since their density gives the pen's speed away."""
    ink = signature.x + 1j * signature.y
    steps = np.abs(np.diff(ink)) * (np.diff(signature.stroke) == 0)
    along = np.concatenate(([0.0], steps.cumsum()))
    if along[-1] == 0:
        return Signature(signature.x, signature.y, stroke=signature.stroke)
    radius = np.interp(np.linspace(0, along[-1], 256), along, ink).std()
    spacing = max(radius / _POINTS_PER_RADIUS, along[-1] / _MAX_TRACED_POINTS)
    strokes = []
    for stroke in signature.strokes:
        start, end = along[stroke][[0, -1]]
        stops = np.linspace(start, end, round((end - start) / spacing) + 1)
        strokes.append(np.interp(stops, along[stroke], ink[stroke]))
    traced = np.concatenate(strokes)
    numbers = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    return Signature(traced.real, traced.imag, stroke=numbers)
