"""The value type: one pen trajectory, its clock, and the evidence that it holds."""

from paraph.signature.clock import MAX_PAUSE, NOMINAL_RATE, steady_clock
from paraph.signature.evidence import Evidence
from paraph.signature.trajectory import MAX_POINTS, AirPath, Flags, Floats, Integers, Signature

__all__ = [
    "MAX_PAUSE",
    "MAX_POINTS",
    "NOMINAL_RATE",
    "AirPath",
    "Evidence",
    "Flags",
    "Floats",
    "Integers",
    "Signature",
    "steady_clock",
]
