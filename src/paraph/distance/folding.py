"""Pricings whose cost to replace is a reduction over any number of channels.

Such a pricing has two more methods: `accumulate(total, probe_channel, reference_channel)`, and
`combine(total, total)`. Its symbols have a multiple of `FOLD` channels, and then one for the cost
to delete or insert. Of the weights only `insert` counts, as an addition to that cost.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.distance.compiled import inlined
from paraph.distance.layout import Table
from paraph.distance.sweep import Weights, method

FOLD = 10  # Channels of the reference that stay in registers while the probe goes by.

_accumulate, _combine = method("accumulate"), method("combine")


def foldable(channels: NDArray[Any], gaps: NDArray[Any], padding: float) -> NDArray[Any]:
    """Stack the channels, enough `padding` to fill the last fold, and then the gap costs."""
    count = len(channels)
    stacked = np.empty((count + -count % FOLD + 1, len(gaps)), gaps.dtype)
    stacked[:count], stacked[count:-1], stacked[-1] = channels, padding, gaps
    return stacked


@inlined
def fold_column(pricing: Any, table: Table, at: int, weights: Weights, start: Any) -> Any:
    """Reduce all folds but the first into the spare channel. Return the column and its gap cost.

    The first is left to `fold_cell`, where it fills the time that cells wait on each other.
    """
    probe, gap, spare = table.probe, table.pitch - 2, table.pitch - 1
    for first in range(FOLD, gap, FOLD):
        held = _hold(table.reference, first, at)
        for row in range(table.depth):
            total = start if first == FOLD else probe[row * table.pitch + spare]
            total = _reduce(pricing, total, probe, row * table.pitch + first, held, start)
            probe[row * table.pitch + spare] = total
    return (_hold(table.reference, 0, at), start), table.reference[gap, at] + weights.insert


@inlined
def fold_cell(pricing: Any, table: Table, at: int, column: Any) -> Any:
    """Return the whole reduction, and the probe's gap cost."""
    (held, start), gap, spare = column, table.pitch - 2, table.pitch - 1
    total = table.probe[at + spare] if gap > FOLD else start
    return _reduce(pricing, total, table.probe, at, held, start), table.probe[at + gap]


@inlined
def _hold(b: Any, c: int, at: int) -> Any:
    return (
        b[c + 0, at], b[c + 1, at], b[c + 2, at], b[c + 3, at], b[c + 4, at],
        b[c + 5, at], b[c + 6, at], b[c + 7, at], b[c + 8, at], b[c + 9, at],
    )  # fmt: skip


@inlined
def _reduce(pricing: Any, total: Any, probe: Any, at: int, held: Any, start: Any) -> Any:
    other = start  # Two chains, each of which waits half as long.
    for k in range(0, FOLD, 2):
        total = _accumulate(pricing, total, probe[at + k + 1], held[k + 1])
        other = _accumulate(pricing, other, probe[at + k], held[k])
    return _combine(pricing, total, other)
