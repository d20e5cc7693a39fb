"""Telling a copy of a signature from another signature by the same hand.

A sketch is two outlines of 64 points. The first is spaced evenly in time, and still matches after
resampling, trimming and noise. The second is spaced evenly along the ink, and still matches after
any change of timing. A copy leaves under 0.03 of an outline unexplained; in SVC2004, a writer's
own signatures always leave over 0.045.
"""

import numpy as np
from numpy.typing import NDArray

from paraph.signature import Floats, Signature, steady_clock

Sketches = NDArray[np.int8]
Outlines = NDArray[np.complex128]

_POINTS = 64
SKETCH_SIZE = 2 * 2 * _POINTS  # Bytes: two outlines of x and y.

_SAME_MOVEMENT = 0.035
_SAME_INK = 0.02
_WORTH_FITTING = 0.25  # Even on the coarse grid of windows, a copy is nearer than this.
_MOST_FITS = 3

# An outline leaves out 4 % at either end, so that a trimmed copy still holds all of it.
_EDGES = np.linspace(0.04, 0.96, _POINTS + 1)
_SLIPS = np.linspace(-0.036, 0.036, 7)
_WINDOWS = np.linspace(0.04 + np.repeat(_SLIPS, 7), 0.96 + np.tile(_SLIPS, 7), _POINTS + 1, axis=1)
_GRID = np.linspace(0, 1, 513)
_RAMP = np.linspace(-1, 1, _POINTS)
_NUDGE = 0.002


def sketch(signature: Signature) -> Sketches:
    """Return 256 bytes by which to know a copy. They show the signature's shape: keep them safe."""
    ink = _ink(signature)
    timed = _outline(_integral(steady_clock(signature), ink), _EDGES)
    values = np.stack((timed, _traced(ink))).view(np.float64)
    values *= 127 / np.abs(values).max(axis=1, keepdims=True).clip(min=1e-12)
    return values.round().astype(np.int8).ravel()


def copies(probe: Signature, sketches: Sketches) -> NDArray[np.bool_]:
    """Tell which of the sketches, one to a row, the probe is a copy of."""
    outlines = sketches.astype(np.float32).reshape(-1, 2, 2 * _POINTS)
    outlines /= np.sqrt(np.einsum("ijk,ijk->ij", outlines, outlines)).clip(min=1)[..., None]
    timed, traced = outlines.view(np.complex64).transpose(1, 0, 2)
    ink, clock = _ink(probe), steady_clock(probe)
    found: NDArray[np.bool_] = _near(traced @ _traced(ink).conj(), _SAME_INK)

    integral = _integral(clock, ink)
    likeness = np.abs(timed @ _outline(integral, _WINDOWS).conj().T.astype(np.complex64))
    best = likeness.max(axis=1)
    for row in np.argsort(-best)[:_MOST_FITS]:
        if _near(best[row], _WORTH_FITTING):
            window = _WINDOWS[likeness[row].argmax()]
            weights = _inked_share(clock, probe.stroke, window)
            found[row] |= _misfit(integral, window, weights, timed[row]) < _SAME_MOVEMENT
    return found


def _near(product: NDArray[np.inexact], within: float) -> NDArray[np.bool_]:
    """Tell from the product of two unit outlines whether they agree, once turned and scaled."""
    return np.abs(product) ** 2 > 1 - within**2


def _misfit(integral: Outlines, window: Floats, weights: Floats, target: Outlines) -> float:
    """Return what is left of the target after the best move, turn, scale and slip in time."""
    earlier, outline, later = _outline(integral, window + np.array([[-_NUDGE], [0], [_NUDGE]]))
    target = target * np.exp(1j * np.angle(np.vdot(target, outline)))
    slip, still = later - earlier, np.ones(_POINTS)
    changes = np.array([outline, 1j * outline, still, 1j * still, slip, slip * _RAMP])
    basis, wanted = (changes * weights).view(np.float64), (target * weights).view(np.float64)
    return float(np.linalg.norm(np.linalg.lstsq(basis.T, wanted)[0] @ basis - wanted))


def _inked_share(clock: Floats, stroke: NDArray[np.int64], window: Floats) -> Floats:
    """Weigh down the points in the air, where two recordings of one movement differ most."""
    airborne = np.concatenate(([0.0], (np.diff(clock) * np.diff(stroke)).cumsum()))
    shares = np.diff(np.interp(window * clock[-1], clock, airborne)) / clock[-1] * _POINTS
    weights = np.maximum(1 - 1.5 * shares, 0.05)
    return np.asarray(weights / np.sqrt(weights @ weights / _POINTS))


def _ink(signature: Signature) -> Outlines:
    return (signature.x - signature.x[0]) + 1j * (signature.y - signature.y[0])


def _traced(ink: Outlines) -> Outlines:
    along = np.concatenate(([0.0], np.abs(ink[1:] - ink[:-1]).cumsum()))
    return _outline(_integral(along, ink), _EDGES)


def _integral(progress: Floats, ink: Outlines) -> Outlines:
    return np.interp(_GRID * progress[-1], progress, ink).cumsum()


def _outline(integral: Outlines, edges: Floats) -> Outlines:
    """Return the mean position between each two edges, centred and of unit length."""
    sums = np.interp(edges, _GRID, integral)
    points = sums[..., 1:] - sums[..., :-1] - (sums[..., -1:] - sums[..., :1]) / _POINTS
    flat = points.view(np.float64)
    flat /= np.sqrt(np.einsum("...i,...i", flat, flat))[..., None] + 1e-300
    return points
