"""Fitting a method's scale, or its network, to a corpus."""

from paraph.training.calibrating import calibrate
from paraph.training.network.api import train
from paraph.training.network.recipe import Recipe, Stage
from paraph.training.tuning import Tuned, tune

__all__ = ["Recipe", "Stage", "Tuned", "calibrate", "train", "tune"]
