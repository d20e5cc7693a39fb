"""The plots of a report. Each draws on the axes that it is given."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.special import ndtri

from paraph.evaluation import Result
from paraph.evaluation.curves import accepted, cmc, identified
from paraph.evaluation.rates import contest, forgery_kinds
from paraph.formats.corpus import GENUINE, RANDOM
from paraph.matching import threshold_for
from paraph.report.figures import INK, MUTED, PALETTE
from paraph.signature import Floats

BLUE, RED, GREEN = PALETTE[:3]
_DASHES = ("-", "--", ":", "-.")
_DET_TICKS = (0.01, 0.1, 1, 3, 10, 25, 50, 80)  # Per cent.
_THRESHOLDS = 400
_BINS = 40
_RANKS = 20
_OUTLYING = 0.005  # The share of a kind's scores that may lie beyond either end of an axis.


def det(axes: Axes, kind: str, results: Sequence[Result]) -> None:
    """Draw FRR against FAR on normal deviate scales, with a dot at each EER."""
    rated = [each.forgeries[kind] for each in results if kind in each.forgeries]
    rarest = 100 / max(max(rates.forgeries, rates.genuine) for rates in rated)
    low = max(tick for tick in _DET_TICKS[:3] if tick <= max(rarest, _DET_TICKS[0]))
    high = 50 if max(rates.eer for rates in rated) < 0.3 else 80
    ticks = [tick for tick in _DET_TICKS if low <= tick <= high]

    def placed(rates: Floats | float) -> Floats:
        return np.asarray(ndtri(np.clip(rates, low / 100, 1 - low / 100)))

    for number, result in enumerate(results):
        if kind in result.forgeries:
            genuine, forged = (result.trials.score[side] for side in contest(result.trials, kind))
            thresholds = np.unique(np.concatenate([genuine, forged, [np.inf]]))
            far, frr = accepted(forged, thresholds), 1 - accepted(genuine, thresholds)
            color, dash = _method_style(number)
            axes.plot(
                placed(far), placed(frr), dash, color=color, lw=1.4, label=_legible(result.method)
            )
            axes.plot(*[placed(result.forgeries[kind].eer)] * 2, "o", color=color, ms=4)
    ends = placed(low / 100) - 0.06, placed(high / 100)
    axes.plot(ends, ends, color=MUTED, lw=0.5)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(placed(np.array(ticks) / 100), [f"{tick:g} %" for tick in ticks])
    axes.set(xlim=ends, ylim=ends, xlabel="FAR", ylabel="FRR")


def errors(axes: Axes, result: Result) -> None:
    """Draw FRR, and the FAR of each kind of forgery, against the threshold."""
    scores = _by_kind(result)
    thresholds, shown = _threshold_axis(axes, result, scores, "{} threshold")
    for kind, color in _colors(result).items():
        share = accepted(scores[kind], thresholds)
        rate, label = (1 - share, "FRR") if kind == GENUINE else (share, f"FAR, {kind}")
        axes.plot(shown, rate, color=color, lw=1.4, label=label)
    _percent_axis(axes)


def histogram(axes: Axes, result: Result) -> None:
    """Draw each kind's scores to its own peak, so that a narrow kind does not dwarf a wide one."""
    scores = _by_kind(result)
    thresholds, shown = _threshold_axis(axes, result, scores, "{}")
    edges, places = (np.linspace(each[0], each[-1], _BINS + 1) for each in (thresholds, shown))
    for kind, color in _colors(result).items():
        counts = np.histogram(scores[kind].clip(*edges[[0, -1]]), edges)[0]
        heights = counts / counts.max()
        axes.stairs(heights, places, color=color, fill=True, alpha=0.2)
        axes.stairs(heights, places, color=color, lw=1.2, label=_legible(kind))
    axes.set_yticks([])


def identification(axes: Axes, result: Result) -> None:
    """Draw correct, wrong and no identification against the threshold, for each kind of probe."""
    searches = result.searches
    groups = {kind: searches[searches.kind == kind] for kind in (GENUINE, *forgery_kinds(searches))}
    best = {kind: found.best for kind, found in groups.items()}
    thresholds, shown = _threshold_axis(axes, result, best, "{} threshold", default=False)
    for (kind, found), dash in zip(groups.items(), cycle(_DASHES)):
        outcomes = zip(("correct", "wrong", "nobody"), identified(found, thresholds), strict=True)
        for (outcome, shares), color in zip(outcomes, (BLUE, RED, MUTED), strict=True):
            label = outcome if len(groups) == 1 else f"{outcome}, {kind}"
            axes.plot(shown, shares, dash, color=color, lw=1.4, label=label)
    _percent_axis(axes)


def ranks(axes: Axes, results: Sequence[Result]) -> None:
    """Draw the cumulative match characteristic of genuine probes."""
    count = min(_RANKS, max(result.gallery_size for result in results))
    for number, result in enumerate(results):
        if result.identification:
            shares = cmc(result.searches[result.searches.kind == GENUINE], count)
            color, dash = _method_style(number)
            places = np.arange(1, count + 1)
            axes.plot(
                places, shares, f"o{dash}", color=color, lw=1.4, ms=3, label=_legible(result.method)
            )
    low = min(axes.dataLim.y0, 0.99)
    axes.set(xlabel="Rank", ylim=(low - (1 - low) / 10, 1 + (1 - low) / 20))
    axes.set_xticks(range(1, count + 1))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, symbol=" %"))


def _threshold_axis(
    axes: Axes, result: Result, scores: dict[str, Floats], label: str, *, default: bool = True
) -> tuple[Floats, Floats]:
    """Return rising thresholds, and their places. Distances are shown as such, as in the papers."""
    ends = np.array([np.quantile(each, (_OUTLYING, 1 - _OUTLYING)) for each in scores.values()])
    low, high = ends.min(), ends.max()
    margin = (high - low) / 25 or max(abs(high), 1) / 25
    thresholds = np.linspace(low - margin, high + margin, _THRESHOLDS)
    as_distance = result.trials.by_distance
    shown = -thresholds if as_distance else thresholds
    unit = "distance" if as_distance else "score"
    axes.set(xlim=sorted(shown[[0, -1]]), xlabel=label.format(unit).capitalize())
    if default and result.calibrated:
        axes.axvline(threshold_for(), color=INK, lw=0.8, ls=":", label="default threshold")
    return thresholds, shown


def _percent_axis(axes: Axes) -> None:
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1, symbol=" %"))


def _by_kind(result: Result) -> dict[str, Floats]:
    trials = result.trials
    return {kind: trials.score[trials.kind == kind] for kind in (GENUINE, *forgery_kinds(trials))}


def _colors(result: Result) -> dict[str, str]:
    others = cycle((RED, *PALETTE[3:]))
    kinds = forgery_kinds(result.trials)
    return {GENUINE: BLUE} | {kind: GREEN if kind == RANDOM else next(others) for kind in kinds}


def _method_style(number: int) -> tuple[str, str]:
    """Dashes differ too, so that curves that coincide both show."""
    return PALETTE[number % len(PALETTE)], _DASHES[number % len(_DASHES)]


def _legible(name: str) -> str:
    """Keep a name that starts with an underscore in the legend."""
    return f" {name}" if name.startswith("_") else name
