"""From a probe's distances to the references, to a score that means the same for every method."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from paraph.errors import MethodError
from paraph.signature import Evidence, Floats

MAX_REFERENCES = 20
KNOTS = (0.02, 0.1, 0.3, 0.6, 1.0, 1.4, 2.0)  # The scores at which a scale is fitted.
_TINY = 1e-9  # Keeps the logarithm of a perfect match finite.
_STRANGER_SHARE = 0.01  # Of random forgeries reach `Scale.stranger`.
_MISNAMED = 0.01  # The share of strangers that identification may name.


def closeness(distances: Floats) -> Floats:
    """Blend the nearest with the mean distance, along the last axis."""
    return np.asarray((distances.min(-1) + distances.sum(-1) / distances.shape[-1]) / 2)


def spread(between: Floats) -> Floats:
    """Return how close each reference is to the others, on average, from (..., n, n) distances."""
    count = between.shape[-1]
    to_others = between[..., ~np.eye(count, dtype=bool)].reshape(*between.shape[:-1], count - 1)
    return np.asarray(closeness(to_others).mean(-1))


@dataclass(frozen=True)
class Pooling:
    """Makes one distance of several, allowing for how much the writer varies.

    The spread is clamped to `least`..`most`, so that neither sloppy nor identical references
    move the bar far. The defaults suit a method that has no calibration.
    """

    least: float = _TINY
    typical: float = 1.0
    most: float = 1 / _TINY
    power: float = 0.5

    def __post_init__(self) -> None:
        if not (0 < self.least <= self.typical <= self.most < math.inf and 0 <= self.power <= 1):
            raise MethodError("the bounds on the references' spread are out of order")

    def allowance(self, between: Floats) -> Floats:
        """Return what a probe's distance is divided by, given the references' square matrix."""
        if between.shape[-1] == 1:
            return np.ones(between.shape[:-2])
        clamped = spread(between).clip(self.least, self.most)
        return np.asarray((clamped / self.typical) ** self.power)

    def distance(self, to_references: Floats, between: Floats) -> Floats:
        """Pool distances of shape (..., references) into shape (...)."""
        return closeness(to_references) / self.allowance(between)


@dataclass(frozen=True)
class Scale:
    """What distances mean at one level of evidence and one number of references.

    Attributes:
        distances: The pooled distances that score `KNOTS`, falling.
        stranger: The score that one random forgery in 100 reaches.
        stranger_decade: How much that score rises for one in ten times as many.
        belonging: A reference farther than this from all the others is not the same signature.
    """

    distances: tuple[float, ...]
    stranger: float
    stranger_decade: float
    belonging: float

    def __post_init__(self) -> None:
        falling = all(a > b for a, b in pairwise((math.inf, *self.distances, 0.0)))
        others = self.stranger + self.stranger_decade + self.belonging
        if not (falling and len(self.distances) == len(KNOTS) and math.isfinite(others)):
            raise MethodError("the scale's distances must be finite, positive and falling")

    def score(self, distance: ArrayLike) -> Floats:
        """Return minus log10 of the share of skilled forgeries that would come as close."""
        nearness = -np.log(np.maximum(distance, _TINY))
        knots = [-math.log(each) for each in self.distances]
        # Past the data at either end the line goes on, so that different distances never tie.
        # The upper slope spans three knots, since the last alone rests on few forgeries.
        below = np.minimum(nearness - knots[0], 0) * (KNOTS[1] - KNOTS[0]) / (knots[1] - knots[0])
        above = np.maximum(nearness - knots[-1], 0) * (KNOTS[-1] - KNOTS[-3])
        return np.asarray(
            np.interp(nearness, knots, KNOTS) + below + above / (knots[-1] - knots[-3])
        )

    def search_threshold(self, threshold: float, templates: int) -> float:
        """Raise a threshold until a search of so many templates names at most 1 % of strangers."""
        decades = math.log10(templates * _STRANGER_SHARE / _MISNAMED)
        needed = self.stranger + self.stranger_decade * decades
        # A smooth maximum, so that every added template counts.
        return float(np.logaddexp(threshold * math.log(10), needed * math.log(10)) / math.log(10))


@dataclass(frozen=True)
class Calibration:
    """A method's pooling and scales, for each level of evidence.

    Attributes:
        corpus: What it was fitted on, in words.
        scales: For each level, one scale for each number of references from 1 to 20.
    """

    corpus: str
    poolings: Mapping[Evidence, Pooling]
    scales: Mapping[Evidence, tuple[Scale, ...]]

    def __post_init__(self) -> None:
        if not self.scales or sorted(self.scales) != list(Evidence)[: len(self.scales)]:
            raise MethodError("a calibration needs each level of evidence below its best")
        if self.poolings.keys() != self.scales.keys() or any(
            len(scales) != MAX_REFERENCES for scales in self.scales.values()
        ):
            raise MethodError(f"a calibration needs scales for 1 to {MAX_REFERENCES} references")

    @property
    def best_evidence(self) -> Evidence:
        """Pressure is not judged by a calibration whose corpus had none."""
        return max(self.scales)

    def scale(self, evidence: Evidence, references: int) -> Scale:
        return self.scales[evidence][references - 1]
