"""How far to turn a probe, so that it lies as a reference does."""

import math

import numpy as np

from paraph.methods.learned.track import Path, Track
from paraph.signature import Integers

STEP = math.radians(15)  # The network bears half of this, and so few turns need encoding.

_MOST_STEPS = 3
_LEAST_LIKENESS = 0.8  # Between outlines less alike than this, an angle means nothing.
_STOPS = np.linspace(0, 1, 32)


def outline(track: Track) -> Path:
    """Return points evenly spaced along the path, as a centred vector of length 1."""
    along = np.zeros(len(track.position))
    np.abs(track.position[1:] - track.position[:-1]).cumsum(out=along[1:])
    points: Path = np.interp(_STOPS * along[-1], along, track.position)
    points -= points.sum() / len(points)
    return points / (math.sqrt(np.vdot(points, points).real) or 1.0)


def turns(probes: Path, references: Path) -> Integers:
    """Return the steps that best lay each probe's outline on each reference's (Procrustes)."""
    fit = probes.conj() @ references.T
    steps = np.rint(np.arctan2(fit.imag, fit.real) / STEP).astype(np.int64)
    return np.asarray(steps * ((np.abs(fit) >= _LEAST_LIKENESS) & (np.abs(steps) <= _MOST_STEPS)))
