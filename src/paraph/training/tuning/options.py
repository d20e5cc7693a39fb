"""Tuning `events`, first step: the filter and the options, one at a time and at unit costs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from paraph.evaluation import measure_writers
from paraph.methods import CalibratedMethod, Pooling
from paraph.methods.events import Events
from paraph.methods.protocol import Workers
from paraph.progress import Progress, in_parts
from paraph.training.enrollments import enrollments
from paraph.training.tuning.cohort import FITS, Fit, Group, by_level, fewest_genuine
from paraph.training.tuning.criterion import Distances, error

# Combination events are not tried: jitter matches them (see `Events.combine`).
START = Events(rate=100, cutoff=12, min_points=5)
CHOICES: dict[str, Sequence[Any]] = {
    "cutoff": (8, 18, None),
    "event_set": ("b", "c", "d"),
    "ends": (True,),
    "min_points": (3, 8),
}
_SIGNATURES = 10  # Of each writer, of either kind.
_IMPOSTORS = 20
_REFERENCES = 4


def search_options(
    groups: Sequence[Group], workers: Workers, progress: Progress
) -> dict[Fit, Events]:
    """Return each fit's best options. The fits share the distances, and each looks at its own."""
    groups = [group.thinned(_SIGNATURES) for group in groups]
    references = min(_REFERENCES, fewest_genuine(groups) - 1)

    @cache
    def measured(method: Events) -> list[Distances]:
        return [_pooled(method, group, references, workers) for group in groups]

    def seen_error(fit: Fit, method: Events) -> float:
        levels = by_level(groups, measured(method), fit).values()
        return sum(error(Distances.joined(each)) for each in levels)

    best = dict.fromkeys(FITS, START)
    for (name, values), _ in in_parts(list(CHOICES.items()), progress):
        for fit, method in best.items():
            tried = [method, *(replace(method, **{name: value}) for value in values)]
            best[fit] = min(tried, key=partial(seen_error, fit))
    return best


def _pooled(method: Events, group: Group, references: int, workers: Workers) -> Distances:
    """Return the distances to templates, pooled as for a method with no calibration."""
    writers = measure_writers(
        CalibratedMethod(method),
        group.evidence,
        group.writers,
        impostors=_IMPOSTORS,
        workers=workers,
    )
    pooling = Pooling()
    return Distances.joined(
        Distances(
            each.genuine(pooling),
            each.pooled(each.writer.skilled, pooling).ravel(),
            each.pooled(each.writer.random, pooling).ravel(),
        )
        for each in enrollments(list(writers.values()), references)
    )
