"""Matplotlib figures in the pages' style, made with no pyplot and no change to its settings."""

import io
import re
from itertools import count

from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

INK, MUTED, RULE = "#1d2430", "#5b6472", "#d5d9e0"  # As in base.css.
# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")

_NAMED = re.compile(r'(\bid="|url\(#|href="#)([^")]+)')
_UNWANTED = re.compile(r"<metadata>.*?</metadata>|<style.*?</style>|<!--.*?-->", re.DOTALL)


def new_figure(width: float, height: float) -> Figure:
    """Return a figure of so many inches. A page's text is 7.2 inches wide."""
    return Figure((width, height), layout="constrained", facecolor="white")


def tidy(axes: Axes) -> Axes:
    """Give axes the pages' look. Call it once their labels are set."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(RULE)
    axes.tick_params(which="both", color=RULE, labelcolor=MUTED, labelsize=8)
    axes.grid(color=RULE, linewidth=0.5, alpha=0.6)
    axes.set_axisbelow(True)
    for label in (axes.xaxis.label, axes.yaxis.label):
        label.set(color=MUTED, fontsize=8.5)
    return axes


def plain(text: str) -> str:
    """Make a user's text safe to draw: no formula, and "?" for what the font cannot show."""
    has_glyph = get_font(findfont(FontProperties())).get_char_index
    shown = (char if char.isprintable() and has_glyph(ord(char)) else "?" for char in text)
    return "".join(shown).replace("$", r"\$")


def inline_svg(figure: Figure, name: str, description: str) -> Markup:
    """Return an <svg> element that scales to its box, and is the same on every run.

    Args:
        name: A word that no other figure on the page has. It starts the figure's ids.
        description: What a screen reader says.
    """
    drawn = io.StringIO()
    figure.savefig(drawn, format="svg")
    document = _UNWANTED.sub("", drawn.getvalue())
    numbers, ids = count(), dict[str, str]()

    def renamed(found: re.Match[str]) -> str:
        if found[2] not in ids:
            ids[found[2]] = f"{escape(name)}-{next(numbers)}"
        return found[1] + ids[found[2]]

    body = _NAMED.sub(renamed, document[document.index(">", document.index("<svg")) + 1 :])
    width, height = figure.get_size_inches() * 72
    opening = Markup('<svg class="plot" viewBox="0 0 {:g} {:g}" role="img" aria-label="{}">')
    return opening.format(width, height, description) + Markup(re.sub(r"\s+", " ", body))
