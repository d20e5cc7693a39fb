"""From signatures to sequences to distances, and from distances to scores."""

from paraph.methods.calibrated import CalibratedMethod
from paraph.methods.calibration import MAX_REFERENCES, Calibration, Pooling
from paraph.methods.catalog import DEFAULT, MethodSpec, resolve
from paraph.methods.protocol import Method

__all__ = [
    "DEFAULT",
    "MAX_REFERENCES",
    "CalibratedMethod",
    "Calibration",
    "Method",
    "MethodSpec",
    "Pooling",
    "resolve",
]
