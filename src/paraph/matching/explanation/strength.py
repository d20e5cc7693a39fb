"""How much a score says about who wrote the probe, on a scale of five grades."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from paraph.matching.decision import Security, threshold_for


class Grade(StrEnum):
    STRONG_AGAINST = "strong against"
    MODERATE_AGAINST = "moderate against"
    INCONCLUSIVE = "inconclusive"
    MODERATE_FOR = "moderate for"
    STRONG_FOR = "strong for"


GRADES = tuple(Grade)
# The scores at which the grades meet.
BOUNDS = (0.3, 0.7, threshold_for(Security.STANDARD), threshold_for(Security.STRICT))
FEW_REFERENCES = 3

# Each doubt, with the lowest and the highest grade that it leaves open.
_DOUBTS = {
    "copy": (Grade.INCONCLUSIVE, Grade.INCONCLUSIVE),
    "upside_down": (Grade.INCONCLUSIVE, Grade.INCONCLUSIVE),
    "doubtful_references": (Grade.INCONCLUSIVE, Grade.INCONCLUSIVE),
    "odd_references": (Grade.MODERATE_AGAINST, Grade.MODERATE_FOR),
    "duplicate_references": (Grade.MODERATE_AGAINST, Grade.MODERATE_FOR),
    "few_references": (Grade.MODERATE_AGAINST, Grade.MODERATE_FOR),
    "shape_only": (Grade.MODERATE_AGAINST, Grade.MODERATE_FOR),
    "easy_to_forge": (Grade.STRONG_AGAINST, Grade.MODERATE_FOR),
    "within_variation": (Grade.INCONCLUSIVE, Grade.STRONG_FOR),
}


@dataclass(frozen=True)
class Strength:
    """The support for the claim that the references' writer wrote the probe.

    Attributes:
        corpus: The signatures on which scores were calibrated.
        doubts: What keeps the grade nearer to inconclusive than the score alone would.
    """

    grade: Grade
    corpus: str
    doubts: tuple[str, ...]


def strength(score: float, corpus: str, doubts: Iterable[str]) -> Strength:
    """Grade a score. No threshold takes part, so a lenient one adds no strength."""
    earned = GRADES.index(Grade.INCONCLUSIVE)
    if math.isfinite(score):
        earned = bisect_right(BOUNDS, score)
    grade, binding = earned, []
    for doubt in doubts:
        low, high = map(GRADES.index, _DOUBTS[doubt])
        grade = min(max(grade, low), high)
        if low == high or not low <= earned <= high:
            binding.append(doubt)
    return Strength(GRADES[grade], corpus, tuple(binding))
