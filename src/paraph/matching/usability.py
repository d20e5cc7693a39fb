"""Whether a signature can be judged at all."""

import numpy as np

from paraph.errors import InvalidArgument, LimitExceeded, UnusableSignature
from paraph.signature import Signature, steady_clock

MIN_POINTS = 12
MAX_SECONDS = 120.0
_MIN_SECONDS = 0.15
_MAX_STEP = 0.125  # Seconds. A pen sampled more slowly than this has lost its movement.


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
