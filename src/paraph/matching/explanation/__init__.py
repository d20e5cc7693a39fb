"""Where and how a probe differs from its references. See docs/explanations.md."""

from paraph.matching.explanation.course import Course, Passage
from paraph.matching.explanation.differences import Difference, Standing
from paraph.matching.explanation.explanation import Explanation
from paraph.matching.explanation.scripts import Comparison, Script
from paraph.matching.explanation.strength import Grade, Strength

__all__ = [
    "Comparison",
    "Course",
    "Difference",
    "Explanation",
    "Grade",
    "Passage",
    "Script",
    "Standing",
    "Strength",
]
