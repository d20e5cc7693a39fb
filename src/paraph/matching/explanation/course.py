"""Two signatures followed together from start to end, with the cost along the way."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from paraph.matching.explanation.scripts import Script
from paraph.signature import Floats, Integers

Span = tuple[float, float]

_STATIONS = 400
_BLUR = 8  # Stations: 2 % of the way, or about one movement of the pen.
_SPARSEST = 0.6  # Of the mean density of symbols. Any less, and one edit would make a peak.
_ALONE = 0.78  # One pen moves alone where it takes up this share of the two pens' time.
_NEGLIGIBLE = 0.25  # Of the usual cost.
_MOST_PASSAGES = 3


@dataclass(frozen=True)
class Passage:
    """A stretch in which probe and reference differ most.

    Attributes:
        probe, reference: Where it starts and ends, in seconds of `steady_clock`.
        middle: The probe's time around which its cost lies.
        share: Its share of the pair's distance.
        unusual: Whether it costs more than the references' own passages usually do.
    """

    probe: Span
    reference: Span
    middle: float
    share: float
    unusual: bool


@dataclass(frozen=True, eq=False, repr=False)
class Course:
    """An alignment at evenly spaced stations, with the scripts of all sequences merged.

    Stations are even in the sum of both clocks, so that what either signature lacks has room.

    Attributes:
        probe, reference: Each station's time on the two steady clocks.
        costs: The share of the distance that arises at each station.
        local: The cost around each station, for the movement that both have there. An even
            spread gives the distance itself.
    """

    probe: Floats
    reference: Floats
    costs: Floats
    local: Floats

    @classmethod
    def of(cls, scripts: Iterable[Script], probe_end: float, reference_end: float) -> Self:
        stations = np.linspace(0, probe_end + reference_end, _STATIONS)
        costs, local, paths = np.zeros(_STATIONS), np.zeros(_STATIONS), []
        for script in scripts:
            both = script.probe_times + script.reference_times
            at = np.rint(both / stations[1]).astype(np.int64).clip(0, _STATIONS - 1)
            own = np.bincount(at, script.costs, _STATIONS).astype(np.float64)
            costs += own
            local += _blurred(own) / _shared(at[script.probe >= 0], at[script.reference >= 0])
            ends = [0, *both, stations[-1]], [0, *script.probe_times, probe_end]
            paths.append(np.interp(stations, *ends))
        probe = np.mean(paths, axis=0)
        return cls(probe, stations - probe, costs, local)

    def reversed(self) -> "Course":
        """Return the same course with probe and reference exchanged."""
        return Course(self.reference, self.probe, self.costs, self.local)

    @property
    def extra(self) -> list[Span]:
        """The probe's stretches that have next to no counterpart in the reference."""
        own, other = (_blurred(np.gradient(each), 0.5) for each in (self.probe, self.reference))
        runs = _runs(own > _ALONE * (own + other))
        return [_span(self.probe, run) for run in runs if run.stop - run.start >= _BLUR]

    @property
    def missing(self) -> list[Span]:
        """The reference's stretches that have next to no counterpart in the probe."""
        return self.reversed().extra

    def passages(self, usual: float, unusual: float) -> tuple[Passage, ...]:
        """Return the few stretches that cost most, worst first, given the writer's own levels."""
        level = max(_NEGLIGIBLE * usual, float(2 * np.median(self.local) + self.local.max()) / 3)
        runs = [run for run in _runs(self.local > level) if run.stop - run.start >= _BLUR / 2]
        runs.sort(key=lambda run: (level - self.local[run]).sum())
        return tuple(
            Passage(
                _span(self.probe, run),
                _span(self.reference, run),
                float(np.average(self.probe[run], weights=self.local[run] - level)),
                float(self.costs[run].sum() / self.costs.sum()),
                bool(self.local[run].max() > unusual),
            )
            for run in runs[:_MOST_PASSAGES]
        )


def _shared(*stations: Integers) -> Floats:
    """Return each station's share of the movement that both have, from their symbols' stations.

    Time would not do: a pause may have no symbols, and lingering would dilute its own cost.
    """
    a, b = (
        _blurred(np.full(_STATIONS, 1e-9) + np.bincount(each, minlength=_STATIONS))
        for each in stations
    )
    both = a * b / (a + b)
    return np.asarray((both / both.sum()).clip(_SPARSEST / _STATIONS))


def _blurred(values: Floats, reach: float = 1) -> Floats:
    return np.asarray(gaussian_filter1d(values, _BLUR * reach, output=np.float64))


def _runs(chosen: NDArray[np.bool_]) -> list[slice]:
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def _span(times: Floats, run: slice) -> Span:
    return float(times[run.start]), float(times[run.stop - 1])
