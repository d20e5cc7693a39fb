"""Methods side by side: the figures of a page, and the writers who make most of the errors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from markupsafe import Markup
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from paraph.evaluation import Result
from paraph.evaluation.curves import hardest_writers
from paraph.matching import threshold_for
from paraph.report.figures import INK, inline_svg, new_figure, plain, tidy
from paraph.report.research import plots
from paraph.report.research.tables import Table

_WIDTH = 8.6  # Inches.
_HARDEST = 8
_LONGEST_LABEL, _LEGEND_LINE = 32, 70  # Characters.

Panels = Mapping[str, Callable[[Axes], None]]


class Plot(NamedTuple):
    title: str
    caption: str
    svg: Markup


def plots_of(results: Sequence[Result], name: str) -> Iterator[Plot]:
    """Yield every plot that these results allow. `name` sets their ids apart from others'."""

    def each(draw: Callable[..., None], among: Sequence[Result] = results) -> Panels:
        return {result.method: partial(draw, result=result) for result in among}

    kinds = dict.fromkeys(kind for result in results for kind in result.forgeries)
    searched = [result for result in results if result.identification]
    described: list[tuple[str, str, Panels, float]] = [
        (
            "DET curves",
            "Lower and further left is better. A dot marks the EER. "
            "Rates below the first tick, 0 included, are drawn on it.",
            {f"{kind} forgeries": partial(plots.det, kind=kind, results=results) for kind in kinds},
            3.6,
        ),
        (
            "FAR and FRR against the threshold",
            "As in figure 5 of Schimke, Vielhauer and Dittmann. The FRR is over all writers.",
            each(plots.errors),
            2.5,
        ),
        (
            "Score histograms",
            "Each kind is scaled to its own peak. The end bars also hold any scores beyond them.",
            each(plots.histogram),
            2.5,
        ),
        (
            "Identification against the threshold",
            "As in Schimke's figure 6. The best writer is named if they reach the threshold. "
            "A tie is wrong. A forgery, where any is searched, is correct if it names its victim.",
            each(plots.identification, searched),
            2.5,
        ),
        (
            "Cumulative match characteristic",
            "The share of genuine probes whose writer is at this rank or better.",
            {"": partial(plots.ranks, results=results)} if searched else {},
            2.5,
        ),
    ]
    for number, (title, caption, panels, height) in enumerate(described):
        if panels:
            yield Plot(title, caption, _drawn(panels, height, f"{name}-{number}", title))


def _drawn(panels: Panels, height: float, name: str, description: str) -> Markup:
    columns = 3 if len(panels) % 3 == 0 else min(len(panels), 2)
    rows = -(-len(panels) // columns)
    figure = new_figure(_WIDTH, rows * height + 0.4)
    legend: dict[str, Artist] = {}
    for place, (title, draw) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        draw(axes)
        tidy(axes).set_title(_label(title), loc="left", color=INK, fontsize=9.5)
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    figure.legend(
        legend.values(),
        list(map(_label, legend)),
        loc="outside lower center",
        ncols=6 if sum(map(len, legend)) < _LEGEND_LINE else 3,
        frameon=False,
        fontsize=8.5,
    )
    return inline_svg(figure, name, description)


def _label(text: str) -> str:
    return plain(text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…")


def hardest_table(result: Result) -> Table:
    """List the writers who err most, on the first kind of forgery: random only if it is alone."""
    kind, rates = next(iter(result.forgeries.items()), (None, None))
    if result.calibrated or rates is None:
        threshold, where = threshold_for(), "the default threshold"
    else:
        threshold, where = rates.threshold, f"the threshold of its {kind} EER"
    rated = result.writers and (result.calibrated or rates)
    found = hardest_writers(result.trials, kind, threshold) if rated else []
    return Table(
        f"{result.method}: {len(found)} of {result.writers} writers have an error at {where}",
        [
            "Writer",
            "Genuine rejected",
            f"Accepted, {kind or 'forged'}",
            "Worst genuine",
            "Best forgery",
        ],
        [
            [
                each.writer,
                f"{each.false_rejects} of {each.genuine}",
                f"{each.false_accepts} of {each.forgeries}" if each.forgeries else "-",
                each.worst_genuine or "-",
                each.best_forgery or "-",
            ]
            for each in found[:_HARDEST]
        ],
    )
