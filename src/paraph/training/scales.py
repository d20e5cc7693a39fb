"""Fitting a calibration to measured distances."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np
from scipy.special import boxcox, inv_boxcox, stdtrit

from paraph.errors import CorpusError
from paraph.evaluation import WriterDistances
from paraph.methods.calibration import (
    KNOTS,
    MAX_REFERENCES,
    Calibration,
    Pooling,
    Scale,
    spread,
)
from paraph.signature import Evidence, Floats
from paraph.training.enrollments import DRAWS, USUAL_REFERENCES, Enrollments, enrollments
from paraph.training.yardstick import power_law

MIN_WRITERS = 5  # With fewer, the bound over writers means nothing.
MIN_GENUINE = 3  # Two references to have a spread, and a probe.

_POWERS = (0.3, 0.55, 0.8)  # A few dozen writers cannot tell finer steps apart.
_SPREAD_QUANTILES = (0.03, 0.5, 0.97)
_SHARES = 10.0 ** -np.array(KNOTS)
_DEVIATES = np.array([NormalDist().inv_cdf(share) for share in _SHARES])
_BOX_COX_POWERS = (0, -1, -2, -3)  # 0 is the logarithm.
_MOST_SKEW = 0.75
_NEAR_SIDE = (0.05, 0.5)  # The quantiles of forgeries at which two levels are matched.
_CONFIDENCE = 0.9  # A rate is fitted at this upper bound over writers, by Student's t.
_HONEST_SETS_KEPT = 0.993


def fit_calibration(
    corpus: str, measured: Mapping[Evidence, Mapping[str, WriterDistances]]
) -> Calibration:
    """Fit the pooling and the scales to each writer's distances, at each level of evidence."""
    measured = {
        level: writers
        for level, writers in measured.items()
        if sum(
            len(each.skilled) > 0 and len(each.genuine) >= MIN_GENUINE for each in writers.values()
        )
        >= MIN_WRITERS
    }
    if not measured:
        raise CorpusError(
            "too few writers to calibrate on: it takes about 8, each with skilled forgeries and "
            f"at least {MIN_GENUINE} genuine signatures, whom the method was not trained on"
        )
    poolings = {level: _pooling(list(writers.values())) for level, writers in measured.items()}
    scales: dict[Evidence, list[Scale]] = {level: [] for level in measured}
    for count in range(1, MAX_REFERENCES + 1):
        fitted = _scales(measured, poolings, count)
        for level, known in scales.items():
            known.append(fitted[level] if fitted else _extended(known))
    return Calibration(corpus, poolings, {level: tuple(each) for level, each in scales.items()})


def _pooling(writers: Sequence[WriterDistances]) -> Pooling:
    most = int(np.median([len(writer.genuine) for writer in writers]))
    drawn = enrollments(writers, max(2, min(USUAL_REFERENCES, most - 1)))
    spreads = np.concatenate([spread(each.between) for each in drawn])
    least, typical, widest = _rounded(np.quantile(spreads, _SPREAD_QUANTILES).clip(min=1e-6))

    def separation(pooling: Pooling) -> float:
        """The gap between the two kinds, in their standard deviations. It is steadier than EER."""
        genuine = np.concatenate([each.genuine(pooling) for each in drawn])
        forged = np.concatenate([each.pooled(each.writer.skilled, pooling) for each in drawn])
        genuine, forged = np.log(_floored(genuine)), np.log(_floored(forged))
        return float((forged.mean() - genuine.mean()) / (forged.std() + genuine.std() + 1e-9))

    return max((Pooling(least, typical, widest, power) for power in _POWERS), key=separation)


def _scales(
    measured: Mapping[Evidence, Mapping[str, WriterDistances]],
    poolings: Mapping[Evidence, Pooling],
    count: int,
) -> dict[Evidence, Scale]:
    """Fit every level for one number of references; none if too few writers have so many."""
    drawn, forged = {}, {}
    for level, writers in measured.items():
        names = [name for name, writer in writers.items() if len(writer.genuine) >= count]
        drawn[level] = enrollments([writers[name] for name in names], count)
        forged[level] = {
            name: each.pooled(each.writer.skilled, poolings[level])
            for name, each in zip(names, drawn[level], strict=True)
            if len(each.writer.skilled)
        }
        if len(forged[level]) < MIN_WRITERS:
            return {}
    bounds = {level: _bounds(list(forged[level].values())) for level in measured}
    if Evidence.PRESSURE in bounds:
        bounds |= _against_both_ways(bounds, forged)
    return {
        level: _completed(_bare_scale(bounds[level]), drawn[level], poolings[level])
        for level in measured
    }


def _bounds(forged: Sequence[Floats]) -> Floats:
    """Return, for each knot, the largest distance that few enough of the forgeries come within.

    Each writer gives an array of shape (forgeries, draws). The rate has to hold for references
    from one sitting and for scattered ones, so the stricter kind counts.
    """
    bounds = []
    for kind in (slice(DRAWS), slice(DRAWS, None)):
        own = [each[:, kind].ravel() for each in forged]
        bounds += [_modeled_bounds(own), _counted_bounds(own)]
    return np.asarray(np.min(bounds, axis=0))


def _modeled_bounds(forged: Sequence[Floats]) -> Floats:
    """Fit a log-normal curve, and allow for its error over writers (by the jackknife).

    The nearest forgeries are those of a few easy writers, whom a small corpus may lack. The curve
    expects them from the spread of all the rest. Very far forgeries say nothing of the nearest, so
    a long tail of those is first drawn in (Box and Cox).
    """
    distances = _floored(np.concatenate(forged))
    unit = np.median(distances)
    for power in _BOX_COX_POWERS:
        values = boxcox(distances / unit, power)
        if np.mean((values - values.mean()) ** 3) <= _MOST_SKEW * values.std() ** 3:
            break
    own = np.split(values, np.cumsum([len(each) for each in forged[:-1]]))
    moments = np.array([[each.mean(), np.mean(each**2)] for each in own])
    others = len(own) - 1
    mean, square = ((moments.sum(axis=0) - moments) / others).T
    bounds = mean[:, None] + np.sqrt((square - mean**2).clip(min=0))[:, None] * _DEVIATES
    error = bounds.std(axis=0) * np.sqrt(others)
    safe = bounds.mean(axis=0) - stdtrit(others, _CONFIDENCE) * error
    return np.asarray(unit * inv_boxcox(safe.clip(max=values.max()), power))


def _counted_bounds(forged: Sequence[Floats]) -> Floats:
    """Count the forgeries, each writer's weighing alike, in case they do not follow the curve."""
    weights = np.concatenate([np.full(len(each), 1 / len(each)) for each in forged])
    return np.asarray(
        np.quantile(np.concatenate(forged), _SHARES, weights=weights, method="inverted_cdf")
    )


def _bare_scale(distances: Floats) -> Scale:
    """Make a scale of its distances alone, parting any that tie."""
    parted = 0.995 ** np.arange(len(distances))
    falling = np.minimum.accumulate(distances.clip(min=1e-6) / parted) * parted
    return Scale(_rounded(falling), stranger=0, stranger_decade=0, belonging=0)


def _against_both_ways(
    bounds: Mapping[Evidence, Floats], forged: Mapping[Evidence, Mapping[str, Floats]]
) -> dict[Evidence, Floats]:
    """Tighten two levels, so that the rates hold if a forger tries with and without pressure."""
    pressed = list(forged[Evidence.PRESSURE].values())
    timed = [forged[Evidence.TIMING][name] for name in forged[Evidence.PRESSURE]]
    factor, power = power_law(np.concatenate(timed), np.concatenate(pressed), _NEAR_SIDE)
    better = _bounds(
        [np.minimum(a, factor * b**power) for a, b in zip(pressed, timed, strict=True)]
    )
    return {
        Evidence.PRESSURE: np.minimum(bounds[Evidence.PRESSURE], better),
        Evidence.TIMING: np.minimum(bounds[Evidence.TIMING], (better / factor) ** (1 / power)),
    }


def _completed(scale: Scale, drawn: Sequence[Enrollments], pooling: Pooling) -> Scale:
    """Add what identification and enrolment need to know of other writers' signatures."""
    strangers = np.concatenate([each.pooled(each.writer.random, pooling) for each in drawn])
    tenth, hundredth, thousandth = np.quantile(scale.score(strangers), (0.9, 0.99, 0.999))
    links = np.concatenate([_weakest_link(each.between) for each in drawn])
    nearest = np.concatenate([each.writer.random[:, each.sets].min(axis=-1) for each in drawn])
    # Where strangers are farther still than honest references, the slack costs nothing.
    belonging = max(np.quantile(links, _HONEST_SETS_KEPT), np.quantile(nearest, 0.01))
    decade = max(hundredth - tenth, thousandth - hundredth)
    return Scale(scale.distances, *_rounded(np.array([hundredth, decade, belonging])))


def _weakest_link(between: Floats) -> Floats:
    """Return the least distance at which each set of references is one connected group."""
    reach = (between + between.swapaxes(1, 2)) / 2
    for via in range(reach.shape[1]):
        reach = np.minimum(reach, np.maximum(reach[:, :, via, None], reach[:, None, via, :]))
    return np.asarray(reach.max(axis=(1, 2)))


def _extended(known: Sequence[Scale]) -> Scale:
    """Go one reference past the corpus. Forgeries come nearer with each, so keep that trend."""
    count = len(known)
    half = count // 2
    trend = np.log(np.divide(known[-1].distances, known[half - 1].distances)).mean()
    factor = ((count + 1) / count) ** min(trend / np.log(count / half), 0)
    return replace(known[-1], distances=_rounded(factor * np.array(known[-1].distances)))


def _floored(distances: Floats) -> Floats:
    """Keep a stray copy from setting the spread of the logarithms."""
    return distances.clip(min=np.median(distances) / 10 + 1e-9)


def _rounded(values: Floats) -> tuple[float, ...]:
    return tuple(float(f"{value:.5g}") for value in values)
