"""Device clocks that wrap, step back or jump, made to run forwards."""

import numpy as np

from paraph.errors import FormatError
from paraph.signature import MAX_PAUSE, NOMINAL_RATE, Flags, Floats

JITTER = 0.1  # Seconds. A shorter step back is a late stamp, and a longer one a clock that was set.
_JUMP = 60.0  # Seconds. Nobody pauses this long in one signature.
_WRAPS = (2**16 / 1e3, 2**32 / 1e6, 2**32 / 1e3)  # Seconds: counters of ms, µs and ms.


def usual_step(steps: Floats) -> float:
    """Return the median of the steps forwards."""
    forwards = steps[steps > 0]
    return float(np.median(forwards)) if len(forwards) else 1 / NOMINAL_RATE


def is_sound(t: Floats) -> bool:
    forwards = not np.count_nonzero(t[1:] < t[:-1])
    return forwards and bool(t[-1] - t[0] <= _JUMP or np.diff(t).max() <= _JUMP)


def mend(t: Floats, lifted: Flags, repairs: list[str]) -> Floats:
    """Return seconds that never run backwards, and add what that took to `repairs`.

    `lifted[i]` says that the pen left the surface between rows `i` and `i + 1`.
    """
    steps = t[1:] - t[:-1]
    if (steps < 0).sum() > max(10, len(steps) / 4):
        raise FormatError("time runs backwards throughout: put the rows in writing order")

    def report(faulty: Flags, what: str) -> None:
        if count := faulty.sum():
            repairs.append(f"the clock {what} {'once' if count == 1 else f'{count} times'}")

    for period in _WRAPS:
        wrapped = (steps >= -period) & (steps + period < np.where(lifted, _JUMP / 2, MAX_PAUSE))
        steps[wrapped] += period
        report(wrapped, "wrapped round")

    across = steps[:-1] + steps[1:]
    stray = (np.minimum(steps[:-1], steps[1:]) < -JITTER) & (np.abs(across) <= JITTER)
    steps[:-1][stray] = steps[1:][stray] = across[stray] / 2
    report(stray, "gave a stray stamp")

    jumped = (steps < -JITTER) | (steps > _JUMP)
    paused = lifted & (steps > _JUMP)
    steps[jumped] = usual_step(steps[~jumped])
    steps[paused] = MAX_PAUSE
    report(jumped, "jumped")

    report(steps < 0, "stepped back")
    return np.maximum.accumulate(np.concatenate(([0.0], steps.cumsum())))
