"""How good some settings are, as one number that varies smoothly with them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from paraph.evaluation import equal_error
from paraph.signature import Floats

RANDOM_WEIGHT = 0.3  # Beside 1 for skilled forgeries, which pass far more often.
_SOFTNESS = 0.2  # Of the genuine distances' spread.


class Distances(NamedTuple):
    """The distances of each kind of trial, along the last axis."""

    genuine: Floats
    skilled: Floats
    random: Floats

    @classmethod
    def joined(cls, parts: Iterable["Distances"]) -> "Distances":
        return cls(*(np.concatenate(kind, axis=-1) for kind in zip(*parts, strict=True)))


def error(distances: Distances) -> float:
    """Return the weighted sum of the logarithms of two soft EERs. Lower is better."""
    genuine, skilled, random = distances
    return log_soft_eer(genuine, skilled) + RANDOM_WEIGHT * log_soft_eer(genuine, random)


def log_soft_eer(genuine: Floats, forged: Floats) -> float:
    """Count a trial near the threshold as part of an error, so that no single one decides."""
    threshold = -equal_error(-genuine, -forged).threshold
    low, high = np.quantile(genuine, (0.16, 0.84))
    width = _SOFTNESS * max((high - low) / 2, 1e-9)
    margins = (threshold - genuine, forged - threshold)
    soft = sum((1 - np.tanh(each / width / 2)).mean() for each in margins) / 4
    return math.log(soft + 1e-6)
