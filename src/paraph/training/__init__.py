"""Fitting a method's scale, or its network, to a corpus."""

from paraph.training.calibrating import calibrate

__all__ = ["calibrate"]
