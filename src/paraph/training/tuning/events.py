"""Tuning `events`: its options, and then the costs that suit them."""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache

from paraph.evaluation.blocks import Encoder
from paraph.methods.events import Events
from paraph.methods.protocol import Workers
from paraph.progress import Progress, in_parts
from paraph.training.tuning.cohort import FITS, Fit, Group, by_level
from paraph.training.tuning.costs import Strings, fit_costs
from paraph.training.tuning.options import search_options


def search_events(
    groups: Sequence[Group], workers: Workers, progress: Progress
) -> dict[Fit, Events]:
    """Return each fit's settings. The costs of the five fits are worked out side by side."""
    stages = in_parts(range(2), progress)
    options = search_options(groups, workers, next(stages)[1])
    executor = workers if isinstance(workers, Executor) else None
    encoder = cache(Encoder)

    def strings(fit: Fit) -> list[Strings]:
        levels = by_level(groups, groups, fit).items()
        return [Strings(seen, encoder(options[fit], level), executor) for level, seen in levels]

    with ThreadPoolExecutor(1 if isinstance(workers, Executor) else workers) as threads:
        levels = [strings(fit) for fit in FITS]  # Dask's `map` takes no iterator.
        fitted = (executor or threads).map(fit_costs, options.values(), levels)
        return {fit: next(fitted) for fit, _ in in_parts(FITS, next(stages)[1])}
