"""Fitting a calibration to measured distances."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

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

MIN_WRITERS = 5  # With fewer, the bound over writers means nothing.
MIN_GENUINE = 3  # Two references to have a spread, and a probe.

_POWERS = (0.3, 0.4, 0.5, 0.6, 0.7)
_SPREAD_QUANTILES = (0.03, 0.5, 0.97)
_STANDARD_ERRORS = 1.28  # A rate is fitted at its 90 % upper bound over writers.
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
        """The area under the ROC curve, which is steadier than the EER."""
        genuine = np.sort(np.concatenate([each.genuine(pooling) for each in drawn]))
        forged = np.concatenate([each.pooled(each.writer.skilled, pooling) for each in drawn])
        return float(np.searchsorted(genuine, forged).sum())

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
    scales = {level: _bare_scale(_bounds(list(forged[level].values()))) for level in measured}
    if Evidence.PRESSURE in scales:
        scales |= _against_both_ways(scales, forged)
    return {level: _completed(scales[level], drawn[level], poolings[level]) for level in measured}


def _bounds(forged: Sequence[Floats]) -> Floats:
    """Return, for each knot, the largest value that few enough of the forgeries come within.

    Each writer gives an array of shape (forgeries, draws). The rate has to hold for references
    from one sitting and for scattered ones, so the stricter kind counts.
    """
    grid = np.quantile(np.concatenate(forged), np.geomspace(1e-4, 1, 600))
    rates = np.zeros(len(grid))
    for kind in (slice(DRAWS), slice(DRAWS, None)):
        own = [np.sort(each[:, kind], axis=None) for each in forged]
        shares = np.array([np.searchsorted(each, grid, "right") / len(each) for each in own])
        error = shares.std(axis=0, ddof=1) / np.sqrt(len(shares))
        rates = np.maximum(rates, shares.mean(axis=0) + _STANDARD_ERRORS * error)
    within = np.searchsorted(np.maximum.accumulate(rates), 10.0 ** -np.array(KNOTS), "right")
    return np.asarray(grid[np.maximum(within - 1, 0)])


def _bare_scale(distances: Floats) -> Scale:
    """Make a scale of its distances alone, parting any that tie."""
    parted = 0.995 ** np.arange(len(distances))
    falling = np.minimum.accumulate(distances.clip(min=1e-6) / parted) * parted
    return Scale(_rounded(falling), stranger=0, stranger_decade=0, belonging=0)


def _against_both_ways(
    scales: Mapping[Evidence, Scale], forged: Mapping[Evidence, Mapping[str, Floats]]
) -> dict[Evidence, Scale]:
    """Tighten two scales, so that the rates hold if a forger tries with and without pressure."""
    levels = (Evidence.TIMING, Evidence.PRESSURE)
    best = [
        np.maximum(*(scales[level].score(forged[level][name]) for level in levels))
        for name in forged[Evidence.PRESSURE]
    ]
    needed = np.maximum(-_bounds([-scores for scores in best]), KNOTS)
    tightened = {}
    for level in levels:
        known = scales[level].distances
        trial = np.geomspace(known[0], known[-1] / 4, 4000)
        tightened[level] = _bare_scale(np.interp(needed, scales[level].score(trial), trial))
    return tightened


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


def _rounded(values: Floats) -> tuple[float, ...]:
    return tuple(float(f"{value:.5g}") for value in values)
