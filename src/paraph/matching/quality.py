"""How hard a template is to forge."""

from dataclasses import dataclass

import numpy as np

from paraph.signature import Evidence, Signature

_SWING = 0.3  # The least movement that makes a turn, against the ink's RMS radius.
_FEW_TURNS = 8
_LOW_CONSISTENCY = 0.1


@dataclass(frozen=True)
class Quality:
    """How well a template protects its writer.

    Attributes:
        consistency: From 0 to 1, how alike the references are; 0.5 is typical. None for one.
        complexity: The median number of times that the pen clearly turns back, in x or y.
    """

    consistency: float | None
    complexity: int

    @property
    def warnings(self) -> tuple[str, ...]:
        """Reasons why the template may be easy to forge, in words."""
        found = []
        if self.complexity < _FEW_TURNS:
            found.append("the signature is simple, and so easy to forge; ask for a fuller one")
        if self.consistency is not None and self.consistency < _LOW_CONSISTENCY:
            found.append("the references differ widely, which helps a forger; ask for new ones")
        return tuple(found)


def complexity(signature: Signature) -> int:
    """Count the times that the pen clearly turns back, in x and in y."""
    traced = Evidence.SHAPE.restrict(signature)
    swing = _SWING * float(np.hypot(traced.x.std(), traced.y.std()))
    return _turns(traced.x.tolist(), swing) + _turns(traced.y.tolist(), swing)


def _turns(values: list[float], swing: float) -> int:
    runs, heading, low, high = 0, 0, values[0], values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
        moved = (value - low > swing and heading <= 0) - (high - value > swing and heading >= 0)
        if moved:
            runs, heading, low, high = runs + 1, moved, value, value
    return max(runs - 1, 0)
