"""Tuning `tolerance`: Doroz's grid, at several tolerances."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from paraph.evaluation.doroz import Operations, feature_weightings, linear_cells
from paraph.methods.protocol import Workers
from paraph.methods.tolerance import FEATURES, NORMALIZATIONS, Tolerance
from paraph.progress import Progress, in_parts
from paraph.signature import Floats
from paraph.training.tuning.cohort import FITS, Fit, Group
from paraph.training.tuning.criterion import RANDOM_WEIGHT, error, log_soft_eer
from paraph.training.tuning.pairs import RATE, Pairs, Templates

# Some writers' speeds keep within a fifth of their range, and at wider tolerances all match.
TOLERANCES = (0.03, 0.05, 0.075)
_FINALISTS = 30  # Feature weightings that are rated in full, in the best cell.


class _Cell(NamedTuple):
    tolerance: float
    operations: Operations
    normalize: Any


def search_grid(
    groups: Sequence[Group], workers: Workers, progress: Progress
) -> dict[Fit, Tolerance]:
    """Return each fit's best row. The fits share the distances, and each looks at its own part."""
    pairs = Pairs(groups, workers)
    weightings, seen = _weightings(pairs), {fit: pairs.seen_by(fit) for fit in FITS}
    errors: dict[Fit, dict[_Cell, float]] = {fit: {} for fit in FITS}
    for tolerance, _ in in_parts(TOLERANCES, progress):
        edits = partial(pairs.distances, tolerance, normalize=None)
        for operations, normalized in linear_cells(edits, *pairs.lengths):
            for normalize, distances in normalized.items():
                cell = _Cell(tolerance, operations, normalize)
                for fit in FITS:
                    errors[fit][cell], _ = _best(seen[fit], distances, weightings, 1)

    measure = cache(pairs.distances)

    def best_row(fit: Fit) -> Tolerance:
        # Ned1 takes several sweeps for each cell, so it is tried in the best one alone.
        best = min(errors[fit], key=errors[fit].__getitem__)
        cells = [best._replace(normalize=each) for each in NORMALIZATIONS]
        (_, weights), (tolerance, (replace, delete, insert), normalize) = min(
            (_best(seen[fit], measure(*cell), weightings, _FINALISTS), cell) for cell in cells
        )
        operations = {"replace": replace, "delete": delete, "insert": insert}
        return Tolerance(
            tolerance=tolerance, normalize=normalize, weights=weights, rate=RATE, **operations
        )

    return {fit: best_row(fit) for fit in FITS}


def _weightings(pairs: Pairs) -> Floats:
    """Return the paper's weightings that need no absent feature, and can do without pressure."""
    weightings = feature_weightings(len(FEATURES))
    absent, everywhere = ~pairs.held.any(axis=0), pairs.held.all(axis=0)
    return weightings[~weightings[:, absent].any(axis=1) & weightings[:, everywhere].any(axis=1)]


def _best(
    levels: Sequence[Templates], distances: Floats, weightings: Floats, finalists: int
) -> tuple[float, list[float]]:
    """Return the least error of the most promising weightings, and those weights."""
    promise = sum(
        _separation(weightings, genuine, skilled)
        + RANDOM_WEIGHT * _separation(weightings, genuine, random)
        for genuine, skilled, random in (level.single(distances) for level in levels)
    )
    return min(
        (sum(_error(level, w @ distances) for level in levels), w.tolist())
        for w in weightings[np.argsort(promise, kind="stable")[-finalists:]]
    )


def _error(templates: Templates, distances: Floats) -> float:
    """Rate the distances as templates use them, and as the paper does: by single random pairs."""
    genuine, _, random = templates.single(distances)
    return error(templates.pooled(distances)) + RANDOM_WEIGHT * log_soft_eer(genuine, random)


def _separation(weightings: Floats, genuine: Floats, forged: Floats) -> Floats:
    """Return every weighting's d', which the features' means and covariances give at once."""
    variances = (weightings @ (np.cov(genuine) + np.cov(forged)) * weightings).sum(axis=1)
    gaps = weightings @ (forged.mean(axis=1) - genuine.mean(axis=1))
    return np.asarray(gaps / np.sqrt(variances.clip(min=1e-12)))
