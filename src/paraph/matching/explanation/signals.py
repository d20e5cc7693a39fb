"""A signature's outline, speed and pressure, free of its device's units."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from paraph.matching.explanation.course import Course, Span
from paraph.methods.sampling import thinned
from paraph.signature import Evidence, Floats, Signature, steady_clock

_RATE = 100.0  # Hz.
_SMOOTHING = 1.5  # Samples.
_WIDTH = 12**0.5  # The length of a straight line, against its RMS radius.


class Stretch(NamedTuple):
    seconds: float
    ink: float  # Its length, in widths.
    pressure: float  # The mean, against the signature's. NaN if there is none.


class Signals:
    """What people can see and feel of a signature. Series are NaN while the pen is lifted.

    Attributes:
        center: The middle of the ink, as x + iy.
        width: How far the ink is spread, in its own unit. A flourish barely changes it.
        outline: Points evenly spread along the ink, in widths from the centre.
        times: An even clock for the series, in seconds of `steady_clock`.
    """

    def __init__(self, signature: Signature) -> None:
        traced = Evidence.SHAPE.restrict(signature)
        ink = (traced.x + 1j * traced.y)[thinned(len(traced))]
        self.signature = signature
        self.center, self.width = complex(ink.mean()), float(ink.std() * _WIDTH) or 1.0
        self.outline = ((ink - self.center) / self.width).view(np.float64).reshape(-1, 2)
        self._clock = steady_clock(signature)
        self.times = np.linspace(0, self._clock[-1], int(self._clock[-1] * _RATE) + 2)

    @cached_property
    def speed(self) -> Floats:
        """In widths a second."""
        steps = np.diff(self._clock) * self.width
        vx, vy = (
            self._inked(np.diff(axis) / steps) for axis in (self.signature.x, self.signature.y)
        )
        return np.asarray(np.hypot(vx, vy))

    @cached_property
    def pace(self) -> Floats:
        """Speed against the signature's own mean."""
        return _relative(self.speed)

    @cached_property
    def pressure(self) -> Floats:
        """Pressure against the signature's own mean, since pens differ in range."""
        force = self.signature.pressure
        if force is None:
            return np.full(len(self.times), np.nan)
        return _relative(self._inked((force[1:] + force[:-1]) / 2 - min(force.min(), 0)))

    def aligned(self, series: str, course: Course, probe: "Signals") -> Floats:
        """Return one of a reference's series at the places that match the probe's `times`."""
        matching = np.interp(probe.times, course.probe, course.reference)
        return np.asarray(np.interp(matching, self.times, getattr(self, series)))

    def during(self, span: Span) -> Stretch:
        inside = (span[0] <= self.times) & (self.times <= span[1])
        ink = float(np.nansum(self.speed[inside]) * self.times[1])
        return Stretch(span[1] - span[0], ink, known_mean(self.pressure[inside]))

    def gap_to(self, other: "Signals") -> float:
        """Return the RMS distance from either outline to the other, in widths."""
        gaps = other._tree.query(self.outline)[0], self._tree.query(other.outline)[0]
        return float(np.sqrt(np.mean(np.concatenate(gaps) ** 2)))

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.outline)

    def _inked(self, per_step: Floats) -> Floats:
        """Resample a value of each step between two points, leaving out the steps in the air."""
        down = np.diff(self._clock) * (np.diff(self.signature.stroke) == 0)
        total, contact = (
            np.gradient(np.interp(self.times, self._clock, np.append(0, each.cumsum())), self.times)
            for each in (per_step * down, down)
        )
        total, weight = gaussian_filter1d([total, contact], _SMOOTHING)
        return np.asarray(total / np.where(contact > 0.25, weight, np.nan))


def known_mean(values: Floats) -> float:
    """Return the mean of the values that are not NaN, or NaN."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def _relative(values: Floats) -> Floats:
    return values / (known_mean(values) or 1.0)
