"""Outlines, and how well one explains another. Compiled, since every verification asks.

A course holds running sums of x, y and being in the air, on an even grid, so that the mean over any
stretch is one subtraction. A window is the shares of a course at which an outline starts and ends.
A misfit is the share of a sketch's outline, by RMS, that no affine map of the probe's explains.
"""

import math

import numpy as np
from numpy.typing import NDArray

from paraph.distance.compiled import inlined, kernel
from paraph.signature import Floats, Integers

Singles = NDArray[np.float32]
Triple = tuple[float, float, float]

_TINY = 1e-30
_HALVINGS = 4
_MOVES = ((0, 0), (1, 1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1))


@kernel
def courses(points: Floats, length: int) -> Floats:
    """Return the courses by time and along the ink, from rows of x, y, stroke and seconds."""
    count = points.shape[1]
    ink, progress, reach = np.empty((2, count)), np.zeros((2, count)), 5e-324
    for at in range(count):
        reach = max(reach, abs(points[0, at] - points[0, 0]), abs(points[1, at] - points[1, 0]))
    for at in range(count):
        for axis in range(2):
            ink[axis, at] = (points[axis, at] - points[axis, 0]) / reach
        if at:
            dx, dy = ink[0, at] - ink[0, at - 1], ink[1, at] - ink[1, at - 1]
            progress[0, at] = points[3, at]
            progress[1, at] = progress[1, at - 1] + math.sqrt(dx * dx + dy * dy)
    sums = np.empty((2, length, 3))
    for kind in range(2):
        along, left, x, y, air = progress[kind], 0, 0.0, 0.0, 0.0
        for tick in range(length):
            stop = along[-1] * tick / (length - 1)
            while left < count - 2 and along[left + 1] <= stop:
                left += 1
            right = min(left + 1, count - 1)
            share = min((stop - along[left]) / (along[right] - along[left] + _TINY), 1.0)
            x += ink[0, left] + share * (ink[0, right] - ink[0, left])
            y += ink[1, left] + share * (ink[1, right] - ink[1, left])
            air += points[2, right] - points[2, left]
            sums[kind, tick, 0], sums[kind, tick, 1], sums[kind, tick, 2] = x, y, air
    return sums


@kernel
def outlines(course: Floats, windows: Floats, count: int) -> Singles:
    """Return each window's outline, centred, in an array of shape (count, x and y, windows)."""
    found, means = np.empty((count, 2, len(windows)), np.float32), np.empty((count, 3))
    for window in range(len(windows)):
        middle_x, middle_y = _average(course, windows[window, 0], windows[window, 1], means)
        for at in range(count):
            found[at, 0, window] = means[at, 0] - middle_x
            found[at, 1, window] = means[at, 1] - middle_y
    return found


def screen(course: Floats, windows: Floats, targets: Singles) -> tuple[Floats, Integers]:
    """Return the least misfit over the windows, and the window that gave it, for each target.

    The targets are outlines, in an array of shape (targets, x and y, points).
    """
    count = targets.shape[-1]
    own = outlines(course, windows, count)
    products = targets.reshape(-1, count) @ own.reshape(count, -1)
    return _least(own, products, np.einsum("ijk,ijk->i", targets, targets))


@kernel
def _least(own: Singles, products: Singles, energies: Singles) -> tuple[Floats, Integers]:
    count, _, windows = own.shape
    inverses = np.empty((windows, 3))
    for window in range(windows):
        xx = xy = yy = 0.0
        for at in range(count):
            x, y = float(own[at, 0, window]), float(own[at, 1, window])
            xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
        inverses[window, 0], inverses[window, 1], inverses[window, 2] = _inverse(xx, xy, yy)
    misfits, best = np.empty(len(energies)), np.empty(len(energies), np.int64)
    for row in range(len(energies)):
        most, best[row] = 0.0, 0
        for window in range(windows):
            inverse = inverses[window, 0], inverses[window, 1], inverses[window, 2]
            explained = 0.0
            for axis in range(2 * row, 2 * row + 2):
                with_x, with_y = products[axis, window], products[axis, windows + window]
                explained += _explained(inverse, with_x, with_y)
            if explained > most:
                most, best[row] = explained, window
        misfits[row] = math.sqrt(max(1 - most / (energies[row] + _TINY), 0.0))
    return misfits, best


@kernel
def refine(course: Floats, window: Floats, step: float, target: Singles) -> float:
    """Return the least misfit near a window, moving either end by ever smaller steps."""
    means, start, end = np.empty((target.shape[1], 3)), window[0], window[1]
    least = math.inf
    for _ in range(_HALVINGS):
        for early, late in _MOVES:
            misfit = _misfit(course, start + early * step, end + late * step, target, means)
            if misfit < least:
                least, start, end = misfit, start + early * step, end + late * step
        step /= 2
    return least


@inlined
def _misfit(course: Floats, start: float, end: float, target: Singles, means: Floats) -> float:
    """Weigh down the points in the air, where two recordings of one movement differ most."""
    _average(course, start, end, means)
    n = sx = sy = su = sv = xx = xy = yy = ux = uy = vx = vy = weighed = 0.0
    count, energy = len(means), _TINY
    for at in range(count):
        x, y, u, v = means[at, 0], means[at, 1], target[0, at], target[1, at]
        weight = max(1 - 1.5 * means[at, 2], 0.05) ** 2
        wx, wy = weight * x, weight * y
        n, sx, sy, su, sv = n + weight, sx + wx, sy + wy, su + weight * u, sv + weight * v
        xx, xy, yy = xx + wx * x, xy + wx * y, yy + wy * y
        ux, uy, vx, vy = ux + wx * u, uy + wy * u, vx + wx * v, vy + wy * v
        weighed, energy = weighed + weight * (u * u + v * v), energy + u * u + v * v
    inverse = _inverse(xx - sx * sx / n, xy - sx * sy / n, yy - sy * sy / n)
    left = weighed - (su * su + sv * sv) / n
    left -= _explained(inverse, ux - su * sx / n, uy - su * sy / n)
    left -= _explained(inverse, vx - sv * sx / n, vy - sv * sy / n)
    return math.sqrt(max(left, 0.0) / n * count / energy)


@inlined
def _inverse(xx: float, xy: float, yy: float) -> Triple:
    """Invert the matrix of x and y's sums of products, even for ink on one line."""
    ridge = 1e-6 * (xx + yy) + _TINY
    determinant = (xx + ridge) * (yy + ridge) - xy * xy
    return (yy + ridge) / determinant, -xy / determinant, (xx + ridge) / determinant


@inlined
def _explained(inverse: Triple, with_x: float, with_y: float) -> float:
    """Return the sum of squares that regression on x and y explains, given the products."""
    return with_x * (inverse[0] * with_x + 2 * inverse[1] * with_y) + inverse[2] * with_y * with_y


@inlined
def _average(course: Floats, start: float, end: float, means: Floats) -> tuple[float, float]:
    """Fill `means` with the averages over even stretches of a window; return the mean position."""
    last = len(course) - 1
    first, width = start * last, (end - start) * last / len(means)
    x, y, air = _sums(course, first)
    x0, y0 = x, y
    for at in range(len(means)):
        x1, y1, air1 = _sums(course, first + (at + 1) * width)
        means[at, 0], means[at, 1] = (x1 - x) * (1 / width), (y1 - y) * (1 / width)
        means[at, 2], x, y, air = (air1 - air) * (1 / width), x1, y1, air1
    return (x - x0) / (width * len(means)), (y - y0) / (width * len(means))


@inlined
def _sums(course: Floats, place: float) -> Triple:
    left = min(max(int(place), 0), len(course) - 2)
    near, far = left + 1 - place, place - left
    return (
        near * course[left, 0] + far * course[left + 1, 0],
        near * course[left, 1] + far * course[left + 1, 1],
        near * course[left, 2] + far * course[left + 1, 2],
    )
