"""Fitting the settings of the papers' two methods to a corpus. See docs/tuning.md."""

from paraph.training.tuning.api import Tuned, tune

__all__ = ["Tuned", "tune"]
