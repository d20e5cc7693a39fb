"""Ink as a plain SVG document."""

import numpy as np
from numpy.typing import NDArray

_SIZE = 400  # Pixels along the longer side.
_MARGIN = 8


def draw(x: NDArray[np.float64], y: NDArray[np.float64], strokes: list[slice]) -> str:
    extent = max(np.ptp(x), np.ptp(y)) or 1.0
    right = (x - x.min()) / extent * _SIZE + _MARGIN
    down = (y.max() - y) / extent * _SIZE + _MARGIN
    width, height = f"{right.max() + _MARGIN:.0f}", f"{down.max() + _MARGIN:.0f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><path d="{path(right, down, strokes)}" fill="none" '
        'stroke="currentColor" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/>'
        "</svg>"
    )


def path(right: NDArray[np.float64], down: NDArray[np.float64], strokes: list[slice]) -> str:
    """Return a path's data, from pixels. Each stroke repeats its start, so that a dot shows too."""
    points = [f"{a:.1f} {b:.1f}" for a, b in zip(right, down, strict=True)]
    return "".join(f"M{points[stroke.start]}L{' '.join(points[stroke])}" for stroke in strokes)
