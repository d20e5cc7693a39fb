"""Differences that people can name, each held against the writer's own variation.

They describe the pair. The decision rests on the edit scripts alone.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from paraph.matching.explanation.course import Course
from paraph.matching.explanation.signals import Signals, known_mean
from paraph.signature import Evidence

Courses = Callable[[int, int], Course]

# A few references understate a writer's range, so "far" leaves this much room past it, at least.
_ROOM = 0.3  # Of the references' median.
_LEAST_ROOM = {"strokes": 1.0}


class Standing(StrEnum):
    WITHIN = "within"
    OUTSIDE = "outside"
    FAR_OUTSIDE = "far outside"
    UNKNOWN = "unknown"  # One reference shows no variation.


@dataclass(frozen=True)
class Difference:
    """One aspect of the probe, beside the same for each reference.

    Attributes:
        aspect: "duration" in seconds, or "strokes" as a count. For "rhythm", "pressure" and
            "shape" the value is a mean departure from the (other) references: of speed and of
            pressure at matching places against their means, and of the ink against its width.
    """

    aspect: str
    probe: float
    references: tuple[float, ...]
    standing: Standing


def differences(
    signals: Sequence[Signals], probe: int, peers: Sequence[int], course: Courses, seen: Evidence
) -> tuple[Difference, ...]:
    """Measure each aspect that was judged. `probe` and `peers` are positions in `signals`."""

    def departure(series: str) -> Callable[[int, int], float]:
        def measure(a: int, b: int) -> float:
            matching = signals[b].aligned(series, course(a, b), signals[a])
            return known_mean(np.abs(getattr(signals[a], series) - matching))

        return measure

    def single(aspect: str, measure: Callable[[Signals], float]) -> Difference:
        own, values = measure(signals[probe]), [measure(signals[each]) for each in peers]
        return _difference(aspect, own, values, two_sided=True)

    def paired(aspect: str, measure: Callable[[int, int], float]) -> Difference:
        own, *values = (
            known_mean(np.array([measure(a, b) for b in peers if b != a])) for a in (probe, *peers)
        )
        return _difference(aspect, own, values, two_sided=False)

    found = [single("strokes", lambda each: len(each.signature.strokes))]
    if seen >= Evidence.TIMING:
        found.insert(0, single("duration", lambda each: each.signature.duration or 0))
        found.append(paired("rhythm", departure("pace")))
    if seen >= Evidence.PRESSURE:
        found.append(paired("pressure", departure("pressure")))
    found.append(paired("shape", lambda a, b: signals[a].gap_to(signals[b])))
    return tuple(each for each in found if not math.isnan(each.probe))


def _difference(aspect: str, probe: float, values: list[float], *, two_sided: bool) -> Difference:
    values = [each for each in values if not math.isnan(each)]
    if len(values) < 2:
        return Difference(aspect, probe, tuple(values), Standing.UNKNOWN)
    low, high = min(values), max(values)
    excess = max(probe - high, low - probe if two_sided else 0)
    room = max(high - low, _ROOM * float(np.median(values)), _LEAST_ROOM.get(aspect, 0))
    standing = Standing.FAR_OUTSIDE if excess > room else Standing.OUTSIDE
    return Difference(aspect, probe, tuple(values), standing if excess > 0 else Standing.WITHIN)
