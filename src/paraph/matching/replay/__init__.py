"""Telling a copy of a signature from another signature by the same hand.

A sketch is two outlines of 64 points. The first is spaced evenly in time, and still matches after
resampling, trimming and noise. The second is spaced evenly along the ink, and still matches after
any change of timing. Either may be moved, turned, stretched, slanted or mirrored.
A copy that was both re-timed and roughened, or cut or added to, is not caught.
"""

import numpy as np
from numpy.typing import NDArray

from paraph.signature import Floats, Signature, steady_clock

Sketches = NDArray[np.int8]

_POINTS = 64
SKETCH_SIZE = 2 * 2 * _POINTS  # Bytes: two outlines of x and y.

# How much of an outline a copy may leave unexplained. benchmarks/guards.py measures both errors.
_SAME_MOVEMENT = 0.04
_CROWDING = -0.042  # Among more sketches, one comes near by chance: 1,000 leave 0.03.
_SAME_INK = 0.02
_WORTH_FITTING = 0.2  # Even on the coarse grid of windows, a copy is nearer than this.
_MOST_FITS = 3

# An outline leaves out 4 % at either end, so that a trimmed copy still holds all of it.
_MIDDLE = np.array([[0.04, 0.96]])
_SLIP = 0.012
_WINDOWS = _MIDDLE + _SLIP * (np.indices((7, 7)).reshape(2, -1).T.copy() - 3)
_GRID = 513


def sketch(signature: Signature) -> Sketches:
    """Return 256 bytes by which to know a copy. They show the signature's shape: keep them safe."""
    from paraph.matching.replay import fitting

    courses = fitting.courses(_points(signature), _GRID)
    values = np.array([fitting.outlines(course, _MIDDLE, _POINTS).ravel() for course in courses])
    values *= 127 / (np.abs(values).max(axis=1, keepdims=True) + 1e-30)
    return values.round().astype(np.int8).ravel()


def are_sketches(value: object) -> bool:
    return (
        isinstance(value, np.ndarray)
        and value.dtype == np.int8
        and value.shape[1:] == (SKETCH_SIZE,)
    )


def copies(probe: Signature, sketches: Sketches) -> NDArray[np.bool_]:
    """Tell which of the sketches, one to a row, the probe is a copy of."""
    from paraph.matching.replay import fitting

    timed, traced = fitting.courses(_points(probe), _GRID)
    known = sketches.reshape(-1, 2, _POINTS, 2).transpose(1, 0, 3, 2)
    movements, inks = known.astype(np.float32, order="C")
    found = fitting.screen(traced, _MIDDLE, inks)[0] < _SAME_INK
    coarse, windows = fitting.screen(timed, _WINDOWS, movements)
    for row in coarse.argsort()[:_MOST_FITS].tolist():
        if coarse[row] < _WORTH_FITTING and not found[row]:
            misfit = fitting.refine(timed, _WINDOWS[windows[row]], _SLIP / 2, movements[row])
            found[row] = misfit < _SAME_MOVEMENT * len(movements) ** _CROWDING
    return found


def _points(signature: Signature) -> Floats:
    return np.array((signature.x, signature.y, signature.stroke, steady_clock(signature)))
