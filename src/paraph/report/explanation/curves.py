"""The probe's speed and pressure, over the range of the references at the matching places."""

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes

from paraph.matching.explanation import Explanation
from paraph.report.figures import INK, inline_svg, new_figure, tidy
from paraph.signature import Evidence

_BAND, _PASSAGE = "#a9c1dd", "#fbe3d6"  # As in explanation/page.css.
_LABELS = {"speed": "Speed\n(widths a second)", "pressure": "Pressure\n(1 is its average)"}


def curves(explanation: Explanation) -> Markup | None:
    """Return the figure, or None if shape alone was judged."""
    series = list(_LABELS)[: explanation.evidence - Evidence.SHAPE]
    if not series:
        return None
    figure = new_figure(8.4, 0.6 + 1.5 * len(series))
    rows = figure.subplots(len(series), sharex=True, squeeze=False)[:, 0]
    rows[-1].set_xlabel("Seconds into the questioned signature")
    for axes, name in zip(rows, series, strict=True):
        _draw(axes, explanation, name)
    _number_passages(rows[0], explanation)
    description = f"The {' and '.join(series)} of the questioned signature and of the references"
    return inline_svg(figure, "curves", description)


def _draw(axes: Axes, explanation: Explanation, name: str) -> None:
    *references, probe = explanation.signals
    aligned = [
        references[at].aligned(name, explanation.course(at), probe) for at in explanation.peers
    ]
    own = getattr(probe, name)
    low, high = np.where(np.isnan(own), np.nan, (np.fmin.reduce(aligned), np.fmax.reduce(aligned)))
    for passage in explanation.passages:
        axes.axvspan(*passage.probe, color=_PASSAGE, linewidth=1.5, zorder=0)
    axes.fill_between(probe.times, low, high, color=_BAND, linewidth=1.2)
    axes.plot(probe.times, own, color=INK, linewidth=1.2)
    axes.set(xlim=(0, probe.times[-1]), ylim=(0, None), ylabel=_LABELS[name])
    tidy(axes).yaxis.set_label_coords(-0.045, 0.5)


def _number_passages(axes: Axes, explanation: Explanation) -> None:
    for number, passage in enumerate(explanation.passages, 1):
        axes.text(
            sum(passage.probe) / 2,
            1.09,
            str(number),
            transform=axes.get_xaxis_transform(),
            ha="center",
            va="center_baseline",
            color="white",
            fontsize=7,
            fontweight="bold",
            bbox={"boxstyle": "circle,pad=0.3", "facecolor": INK, "linewidth": 0},
        )
