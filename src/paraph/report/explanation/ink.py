"""Ink laid out for the page's SVG. Drawings made together have one box and one scale."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.matching.explanation import Course
from paraph.matching.explanation.course import Span
from paraph.matching.explanation.signals import Signals
from paraph.signature import MAX_PAUSE, Floats, steady_clock

WIDTH = 480
LONGEST_PAUSE = 5.0  # Seconds of a pause that are replayed.
DOT_SECONDS = 0.05

_HEIGHTS = (170, 320)
_MARGIN = 30
_MOST_POINTS = 1_500
_MOST_STROKES = 500  # Whose ends are kept exactly.
_STEPS = (0.6, 1.0, 1.7)  # Where the colour changes: 0 is the usual cost, and 1 unusual.
_LEADS = np.outer((26, 40, 56), np.exp(2j * np.pi * np.arange(16) / 16)).ravel()


class Badge(NamedTuple):
    """A number beside the ink, and the place that it points to."""

    at: complex
    target: complex


class Stroke(NamedTuple):
    """A path, and the CSS easing that draws it as the pen did."""

    path: str
    easing: str


class Drawing:
    """One signature, with points as x + iy in SVG's units and times on its steady clock."""

    def __init__(self, signals: Signals, scale: float, height: int) -> None:
        signature = signals.signature
        ink = (signature.x - 1j * signature.y) * (scale / signals.width)
        middle = complex(ink.real.min() + ink.real.max(), ink.imag.min() + ink.imag.max()) / 2
        lifts = np.flatnonzero(np.diff(signature.stroke))
        lifts = lifts[:: len(lifts) // _MOST_STROKES + 1]
        spread = np.linspace(0, len(ink) - 1, _MOST_POINTS).astype(np.int64)
        kept = np.unique(np.concatenate((spread, lifts, lifts + 1)))
        clock = steady_clock(signature)
        self.box, self.height = f"0 0 {WIDTH} {height}", height
        self._points = ink[kept] - middle + complex(WIDTH, height) / 2
        self._clock, self._inked = clock[kept], np.diff(signature.stroke[kept]) == 0
        self._strokes = np.split(np.arange(len(kept)), np.flatnonzero(~self._inked) + 1)

        pauses = np.zeros(1) if signature.t is None else np.diff(signature.t)
        restored = (pauses.clip(MAX_PAUSE, LONGEST_PAUSE) - MAX_PAUSE).cumsum()
        self._played = (clock + np.append(0, np.resize(restored, len(ink) - 1)))[kept]
        self.seconds, self.shortened = float(self._played[-1]), pauses.max() > LONGEST_PAUSE

    @classmethod
    def together(cls, signatures: Sequence[Signals]) -> list["Drawing"]:
        extents = [
            np.ptp([each.signature.x, each.signature.y], axis=1) / each.width for each in signatures
        ]
        wide, high = np.max(extents, axis=0).clip(1e-9)
        scale = min((WIDTH - 2 * _MARGIN) / wide, (_HEIGHTS[1] - 2 * _MARGIN) / high)
        height = max(round(high * scale) + 2 * _MARGIN, _HEIGHTS[0])
        return [cls(each, scale, height) for each in signatures]

    @property
    def path(self) -> str:
        return _path(self._points[stroke] for stroke in self._strokes)

    @property
    def flights(self) -> str:
        """Straight lines from each lift to the next landing."""
        return _path(self._points[at : at + 2] for at in np.flatnonzero(~self._inked))

    def by_cost(self, course: Course, levels: tuple[float, float]) -> list[str]:
        """Return a path for each step of the colour scale. This signature is the course's probe."""
        usual, unusual = levels
        edges = usual + (unusual - usual) * np.array(_STEPS)
        shades = edges.searchsorted(np.interp(self._clock, course.probe, course.local))
        pieces: list[list[NDArray[np.complex128]]] = [[] for _ in range(len(_STEPS) + 1)]
        for stroke in self._strokes:
            for run in np.split(stroke, np.flatnonzero(np.diff(shades[stroke])) + 1):
                pieces[shades[run[0]]].append(
                    self._points[max(run[0] - 1, stroke[0]) : run[-1] + 1]
                )
        return [_path(each) for each in pieces]

    def during(self, spans: Iterable[Span]) -> str:
        """Return the path of the ink that was written in these stretches."""
        chosen = np.zeros(len(self._clock), dtype=bool)
        for start, end in spans:
            chosen |= (start <= self._clock) & (self._clock <= end)
        at = np.flatnonzero(chosen)
        breaks = np.flatnonzero((np.diff(at) > 1) | ~self._inked[at[:-1]]) + 1
        return _path(self._points[run] for run in np.split(at, breaks) if len(run))

    def at(self, time: float) -> complex:
        return complex(np.interp(time, self._clock, self._points))

    def badges(self, times: Iterable[float]) -> list[Badge]:
        """Put each number near its place, where it covers the least."""
        badges, taken = [], self._points
        for target in map(self.at, times):
            spots = target + _LEADS
            walls = spots.real, WIDTH - spots.real, spots.imag, self.height - spots.imag
            room = np.min([np.abs(spots[:, None] - taken).min(axis=1), *walls], axis=0)
            spot = complex(spots[(room.clip(max=22) - np.abs(_LEADS) / 10).argmax()])
            badges.append(Badge(spot, target))
            taken = np.append(taken, spot + _LEADS[:16] / 3)
        return badges

    @property
    def dots(self) -> str:
        """Where the pen was at each tick of a clock: a replay that can be printed."""
        ticks = np.arange(0, self.seconds, DOT_SECONDS)
        down = self._inked[self._played.searchsorted(ticks, side="right") - 1]
        return _path(np.interp(ticks[down], self._played, self._points)[:, None])

    def replay(self, period: float) -> list[Stroke]:
        """Return the strokes, timed within a loop of so many seconds."""
        strokes = []
        for stroke in self._strokes:
            points, when = self._points[stroke], self._played[stroke] / period
            along = np.abs(np.diff(points, prepend=points[0])).cumsum() + 1e-9
            strokes.append(Stroke(_path([points]), _easing(when, along / along[-1])))
        return strokes


def _easing(when: Floats, drawn: Floats) -> str:
    """The dash starts a whole length before the stroke, so that its round end is out of sight."""
    stops = (f"{(1 + share) / 2:.3f} {time:.2%}" for time, share in zip(when, drawn, strict=True))
    return f"linear(0,0 {when[0]:.2%},{','.join(stops)},1)"


def _path(lines: Iterable[NDArray[np.complex128]]) -> str:
    # The last nudge gives a dot a length, and so a mark.
    return "".join(
        f"M{' '.join(f'{point.real:.1f} {point.imag:.1f}' for point in line.tolist())}h.01"
        for line in lines
    )
