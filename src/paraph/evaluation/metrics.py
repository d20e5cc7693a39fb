"""Error rates from scores. Higher is more alike, and a score at the threshold is accepted."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.arguments import number, whole
from paraph.errors import InvalidArgument
from paraph.signature import Floats, Integers

_RESAMPLES = 1_000
_GROUPS = 2_000  # More writers than this are resampled in groups, to bound the memory.
_GRID = 400  # Thresholds from either kind of score, in the bootstrap.


class EqualError(NamedTuple):
    """The EER, its threshold, and the errors made there."""

    eer: float
    threshold: float
    false_accepts: int
    false_rejects: int


def equal_error(genuine: ArrayLike, forged: ArrayLike) -> EqualError:
    """Return the mean of FAR and FRR where they cross, as FVC2000 defines it.

    >>> equal_error([2, 4, 5, 6], [0, 1, 1, 3])
    EqualError(eer=0.25, threshold=3.0, false_accepts=1, false_rejects=1)
    """
    good, bad = _sorted(genuine), _sorted(forged)
    # Find the two genuine scores that the crossing lies between, then look only there.
    marks = np.append(good, np.nextafter(max(good[-1], bad[-1]), math.inf))
    past = np.argmax(_accepted(bad, marks) * len(good) <= good.searchsorted(marks) * len(bad))
    low, high = marks[max(int(past) - 1, 0)], marks[past]
    inside = bad[bad.searchsorted(low, side="right") : bad.searchsorted(high)]
    thresholds = np.concatenate(([low], inside, [high]))
    accepts, rejects = _accepted(bad, thresholds), good.searchsorted(thresholds)
    at = _crossing(accepts[None] * len(good), rejects[None] * len(bad))[0]
    eer = (accepts[at] / len(bad) + rejects[at] / len(good)) / 2
    return EqualError(float(eer), float(thresholds[at]), int(accepts[at]), int(rejects[at]))


def frr_at_far(genuine: ArrayLike, forged: ArrayLike, far: float) -> float | None:
    """Return the least FRR with at most that FAR; None if one forgery is more than that share."""
    number("far", far, most=1)
    good, bad = _sorted(genuine), _sorted(forged)
    allowed = math.floor(far * len(bad) + 1e-9)
    if not 1 <= allowed < len(bad):
        return None if allowed < 1 else 0.0
    return float(np.mean(good <= bad[-allowed - 1]))


def eer_interval(
    scores: Floats, genuine: NDArray[np.bool_], writers: NDArray[Any], seed: int = 0
) -> tuple[float, float] | None:
    """Return the EER's 95 % interval by resampling whole writers, whose trials are correlated."""
    return central(resampled_eers(scores, genuine, writers, seed))


def central(resampled: Floats) -> tuple[float, float] | None:
    """Return the central 95 % of a figure's resamples, if there are any."""
    if not len(resampled):
        return None
    low, high = np.quantile(resampled, (0.025, 0.975))
    return float(low), float(high)


def resampled_eers(
    scores: Floats, genuine: NDArray[np.bool_], writers: NDArray[Any], seed: int = 0
) -> Floats:
    """Return the EERs of resamples of the writers: the same resamples for the same trials."""
    names = sorted(set(writers))
    if len(names) < 2:
        return np.empty(0)
    groups = min(len(names), _GROUPS)
    numbers = {name: number % groups for number, name in enumerate(names)}
    owner = np.array([numbers[writer] for writer in writers])
    # Errors lie in the low genuine scores and the high forged ones, so the grid is finest there.
    tails = (np.sort(scores[genuine]), np.sort(scores[~genuine])[::-1])
    grid = [tail[np.geomspace(1, len(tail), _GRID).astype(int) - 1] for tail in tails]
    thresholds = np.unique(np.concatenate([*grid, [math.inf]]))
    bins = thresholds.searchsorted(scores, side="right")
    counts = np.zeros((2, groups, len(thresholds) + 1))
    np.add.at(counts, (genuine.astype(int), owner, bins), 1)

    rng = np.random.default_rng(whole("seed", seed, 0))
    drawn = rng.multinomial(groups, np.full(groups, 1 / groups), _RESAMPLES)
    below = drawn @ counts.cumsum(axis=2)
    below = below[:, below[:, :, -1].all(axis=0)]
    passed, frr = below[:, :, :-1] / below[:, :, -1:]
    far = 1 - passed
    return np.asarray((far + frr)[np.arange(len(far)), _crossing(far, frr)] / 2)


def _crossing(far: NDArray[Any], frr: NDArray[Any]) -> Integers:
    """In each row of rising thresholds, pick the better of the two around the crossing."""
    rows, after = np.arange(len(far)), np.argmax(far <= frr, axis=1)
    before = np.maximum(after - 1, 0)
    errors = far + frr
    exact = far[rows, after] == frr[rows, after]
    return np.asarray(np.where(exact | (errors[rows, after] < errors[rows, before]), after, before))


def _accepted(ordered: Floats, thresholds: Floats) -> Integers:
    return np.asarray(len(ordered) - ordered.searchsorted(thresholds))


def _sorted(scores: ArrayLike) -> Floats:
    try:
        ordered = np.sort(np.asarray(scores, dtype=float), axis=None)
    except (TypeError, ValueError, OverflowError):
        raise InvalidArgument("scores must be arrays of numbers") from None
    if not (len(ordered) and math.isfinite(ordered[0]) and math.isfinite(ordered[-1])):
        raise InvalidArgument("error rates need finite scores, genuine and forged")
    return ordered
