"""The answer to "did this writer sign?", and the bar that a score must reach."""

import math
import sys
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from typing import Any

from paraph.errors import InvalidArgument


class Reason(StrEnum):
    MATCH = "match"
    MISMATCH = "mismatch"
    REPLAY = "replay"
    LOCKED = "locked"


class Security(StrEnum):
    """Named thresholds, which let through 10 %, 4 % and 1 % of skilled forgeries at most."""

    LENIENT = "lenient"
    STANDARD = "standard"
    STRICT = "strict"


_THRESHOLDS = {Security.LENIENT: 1.0, Security.STANDARD: 1.4, Security.STRICT: 2.0}


def threshold_for(security: str | None = None, threshold: float | None = None) -> float:
    """Return the least score to accept, from a security level or a number."""
    if threshold is None:
        level = Security.STANDARD if security is None else str(security).lower()
        if level not in _THRESHOLDS:
            raise InvalidArgument(f"security must be {', '.join(Security)}, not {security!r}")
        return _THRESHOLDS[Security(level)]
    if security is not None:
        raise InvalidArgument("give a security level or a threshold, not both")
    if not (isinstance(threshold, Real) and abs(threshold) <= sys.float_info.max):
        raise InvalidArgument("the threshold must be a finite number")
    return float(threshold)


@dataclass(frozen=True)
class Decision:
    """The outcome of a verification. It is true only for a match.

    Attributes:
        score: Minus log10 of the share of skilled forgeries that would do as well.
        threshold: The least score that is accepted.
        distance: The probe's pooled distance to the references.
        evidence: The channels that were judged, of "shape", "timing" and "pressure".
    """

    reason: Reason
    score: float
    threshold: float
    distance: float
    evidence: tuple[str, ...]

    @property
    def accepted(self) -> bool:
        return self.reason is Reason.MATCH  # A replay scores high, and is still refused.

    def __bool__(self) -> bool:
        return self.accepted

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as JSON values, with null for a number that is not finite."""
        fields = {"accepted": self.accepted} | vars(self)
        return fields | {
            name: None for name in ("score", "distance") if not math.isfinite(fields[name])
        }
