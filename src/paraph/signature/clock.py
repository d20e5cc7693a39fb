"""A clock that methods can divide by."""

import numpy as np

from paraph.signature.trajectory import Floats, Signature

MAX_PAUSE = 1.0  # Seconds. A longer pause is an interruption, not part of the writer's rhythm.
NOMINAL_RATE = 100.0  # Hz, for signatures with no time.
_MIN_STEP = 1e-4  # Seconds.


def steady_clock(signature: Signature) -> Floats:
    """Return strictly increasing seconds from 0, with pauses capped at `MAX_PAUSE`."""
    if signature.t is None:
        return np.arange(len(signature)) / NOMINAL_RATE
    steps = np.clip(np.diff(signature.t), 1e-3, MAX_PAUSE)
    return np.concatenate(([0.0], steps.cumsum()))
