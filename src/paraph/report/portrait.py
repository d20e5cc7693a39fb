"""One signature's ink and signals, with Schimke's events marked on both."""

import io
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from paraph.methods.events import EVENTS, Events
from paraph.methods.sampling import sample
from paraph.report.figures import INK, MUTED, PALETTE, new_figure, plain, tidy
from paraph.signature import Evidence, Floats, Signature, steady_clock

FORMATS = ("png", "svg")

_METHOD = Events()
_LIFTED = "#eceef2"
_KEY = "Events: ▲ maximum, ▽ minimum. Grey: the pen is lifted"
_SHORT = EVENTS[EVENTS.index("g") + 1 :]


class _Signal(NamedTuple):
    label: str
    color: str
    times: Floats
    values: Floats
    inked: Floats  # The stroke of each value, or NaN in the air.


def portrait(signature: Signature, format: str) -> bytes:
    """Return a picture in one of the `FORMATS`."""
    signals, events = _signals(signature), _events(signature)
    figure = new_figure(9, 4 + 0.85 * len(signals))
    parts = figure.add_gridspec(2, height_ratios=(3.6, 0.4 + 0.85 * len(signals)))
    top, bottom = figure.add_subfigure(parts[0]), figure.add_subfigure(parts[1])
    _draw_ink(top.subplots(), signature, signals, events)
    rows = bottom.subplots(len(signals), sharex=True)
    timed = signature.t is not None
    rows[-1].set_xlabel("Seconds" if timed else "Hundreds of points (the file has no time)")
    for axes, (name, signal) in zip(rows, signals.items(), strict=True):
        _draw_signal(axes, signal, events[name], events[name.capitalize()])
    _shade_lifts(list(rows), signature)
    rows[0].set_title(_KEY, loc="right", color=MUTED, fontsize=8)
    picture = io.BytesIO()
    figure.savefig(picture, format=format, dpi=130)
    return picture.getvalue()


def _signals(signature: Signature) -> dict[str, _Signal]:
    """Return the series that the events are the turning points of, by their minimum's name."""
    x, y, t, pressure, stroke = sample(signature, _METHOD.rate)
    vx, vy = np.diff(x) / np.diff(t), np.diff(y) / np.diff(t)
    at_points = t, stroke.astype(np.float64)
    between = t[:-1], np.where(np.diff(stroke) == 0, stroke[:-1], np.nan)
    found = {"x": ("x", x + signature.x[0], at_points), "y": ("y", y + signature.y[0], at_points)}
    if pressure is not None and signature.pressure is not None:
        found["p"] = "pressure", pressure + signature.pressure[0], at_points
    if Evidence.shared_by([signature]) > Evidence.SHAPE:
        found["v_x"], found["v_y"] = ("x velocity", vx, between), ("y velocity", vy, between)
        found["v"] = "speed", np.hypot(vx, vy), between
    return {
        name: _Signal(label, color, times, values, inked)
        for (name, (label, values, (times, inked))), color in zip(
            found.items(), PALETTE, strict=False
        )
    }


def _events(signature: Signature) -> dict[str, Floats]:
    string = _METHOD.encode(signature)
    return {name: string.times[string.symbols >> bit & 1 == 1] for bit, name in enumerate(EVENTS)}


def _draw_ink(
    axes: Axes, signature: Signature, signals: dict[str, _Signal], events: dict[str, Floats]
) -> None:
    clock = steady_clock(signature)

    def mark(times: Floats, marker: str, label: str, **style: object) -> None:
        if len(times):
            x, y = (np.interp(times, clock, axis) for axis in (signature.x, signature.y))
            axes.add_line(Line2D(x, y, linestyle="", marker=marker, label=label, **style))  # type: ignore[arg-type]

    axes.plot(
        *_broken(signature.stroke.astype(np.float64), signature.x, signature.y),
        color=INK,
        linewidth=1.3,
    )
    mark(events["g"], "s", "pen lift (g)", color=MUTED, markerfacecolor="none", markersize=8)
    mark(np.concatenate([events[each] for each in _SHORT]), "*", "short stroke", color=INK)
    for name, markers in {"x": "<>", "y": "v^"}.items():
        for event, marker in zip((name, name.upper()), markers, strict=True):
            label = f"{name} {'maximum' if event.isupper() else 'minimum'} ({event})"
            mark(events[event], marker, label, color=signals[name].color, markersize=5.5)
    mark(clock[:1], "o", "start", color=PALETTE[2], markerfacecolor="none", markersize=10)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_axis_off()
    axes.set_title(plain(signature.source or ""), loc="left", color=INK, fontsize=10)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8)


def _draw_signal(axes: Axes, signal: _Signal, minima: Floats, maxima: Floats) -> None:
    axes.plot(*_broken(signal.inked, signal.times, signal.values), color=INK, linewidth=0.9)
    for times, marker, face in ((minima, "v", "white"), (maxima, "^", signal.color)):
        if len(times):
            values = np.interp(times, signal.times, signal.values)
            axes.plot(times, values, marker, color=signal.color, markerfacecolor=face, markersize=4)
    axes.set_ylabel(signal.label)
    axes.margins(x=0.01, y=0.15)
    tidy(axes).yaxis.set_label_coords(-0.075, 0.5)


def _shade_lifts(rows: list[Axes], signature: Signature) -> None:
    clock, lifts = steady_clock(signature), np.flatnonzero(np.diff(signature.stroke))
    spans = list(zip(clock[lifts], clock[lifts + 1] - clock[lifts], strict=True))
    for axes in rows:
        limits = axes.get_ylim()
        axes.broken_barh(spans, (limits[0], limits[1] - limits[0]), color=_LIFTED, zorder=0)
        axes.set_ylim(limits)


def _broken(stroke: Floats, *series: Floats) -> list[Floats]:
    """Put NaN between strokes, where Matplotlib then lifts its own pen."""
    lifts = np.flatnonzero(np.diff(stroke) != 0) + 1
    return [np.insert(np.where(np.isnan(stroke), np.nan, each), lifts, np.nan) for each in series]
