"""Whether a signature can be judged at all, and how hard a template is to forge."""

from dataclasses import dataclass

import numpy as np

from paraph.errors import InvalidArgument, LimitExceeded, UnusableSignature
from paraph.signature import Evidence, Signature, steady_clock

MIN_POINTS = 12
MAX_SECONDS = 120.0
_MIN_SECONDS = 0.15
_MAX_STEP = 0.125  # Seconds. A pen sampled more slowly than this has lost its movement.

_SWING = 0.3  # The least movement that makes a turn, against the ink's RMS radius.
_FEW_TURNS = 8
_LOW_CONSISTENCY = 0.1


@dataclass(frozen=True)
class Quality:
    """How well a template protects its writer.

    Attributes:
        consistency: From 0 to 1, how alike the references are; 0.5 is typical. None for one.
        complexity: The median number of times that the pen clearly turns back, in x or y.
    """

    consistency: float | None
    complexity: int

    @property
    def warnings(self) -> tuple[str, ...]:
        """Reasons why the template may be easy to forge, in words."""
        found = []
        if self.complexity < _FEW_TURNS:
            found.append("the signature is simple, and so easy to forge; ask for a fuller one")
        if self.consistency is not None and self.consistency < _LOW_CONSISTENCY:
            found.append("the references differ widely, which helps a forger; ask for new ones")
        return tuple(found)


def check_usable(signature: Signature, role: str = "the signature") -> None:
    """Refuse what is too slight to judge, or too long to judge in bounded time.

    Raises:
        UnusableSignature: It is a near-empty mark, or its clock is not in seconds.
        LimitExceeded: It lasts over 120 s, with pauses capped.
    """
    if not isinstance(signature, Signature):
        kind = type(signature).__name__
        raise InvalidArgument(f"{role} must be a Signature, not {kind}; see paraph.read")
    name = signature.source or role
    moves = np.count_nonzero(
        (signature.x[1:] != signature.x[:-1]) | (signature.y[1:] != signature.y[:-1])
    )
    if moves + 1 < MIN_POINTS:
        raise UnusableSignature(
            f"{name} is too short to judge: it has {moves + 1} distinct points and needs "
            f"{MIN_POINTS}; ask the person to sign again"
        )
    if signature.t is not None:
        _check_clock(signature, signature.t, name)


def _check_clock(signature: Signature, t: np.ndarray, name: str) -> None:
    if np.count_nonzero(t[1:] - t[:-1] > _MAX_STEP) > len(t) / 2:
        raise UnusableSignature(
            f"{name} has under {1 / _MAX_STEP:.0f} points a second; is its time in seconds?"
        )
    if t[-1] - t[0] < _MIN_SECONDS:
        raise UnusableSignature(
            f"{name} is too short to judge: it lasts under {_MIN_SECONDS} s; "
            "ask the person to sign again, or check that its time is in seconds"
        )
    if t[-1] - t[0] > MAX_SECONDS and steady_clock(signature)[-1] > MAX_SECONDS:
        raise LimitExceeded(f"{name} lasts longer than the limit of {MAX_SECONDS:.0f} s")


def complexity(signature: Signature) -> int:
    """Count the times that the pen clearly turns back, in x and in y."""
    traced = Evidence.SHAPE.restrict(signature)
    swing = _SWING * float(np.hypot(traced.x.std(), traced.y.std()))
    return _turns(traced.x.tolist(), swing) + _turns(traced.y.tolist(), swing)


def _turns(values: list[float], swing: float) -> int:
    runs, heading, low, high = 0, 0, values[0], values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
        moved = (value - low > swing and heading <= 0) - (high - value > swing and heading >= 0)
        if moved:
            runs, heading, low, high = runs + 1, moved, value, value
    return max(runs - 1, 0)
