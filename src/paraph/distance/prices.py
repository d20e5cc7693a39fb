"""Any costs between sets, by a list of prices for the sets that occur.

A set becomes another at the least price of any part of that other. So where whole sets would make
the list too long, the references' are cut into parts, and memory stays linear.
"""

from typing import Any, NamedTuple

import numpy as np

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.compiled import kernel
from paraph.distance.lanes import as_doubles, lesser, look_up
from paraph.distance.layout import Table
from paraph.distance.problem import Problem
from paraph.distance.sweep import Weights

_SHORT_LIST = 2**19  # Prices, at 8 bytes each.
_SHORT_ROW = 128  # Parts of four members always fit in it.


class Listed(NamedTuple):
    """Prices sets by the list. Channel 0 holds the bits of the gap cost.

    Then the probe has the start of its row of `prices`, and the reference a column for each part.
    """

    prices: Floats
    parts: int

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        for part in range(self.parts):
            columns = table.reference[1 + part, at]
            for row in range(table.depth):
                price = look_up(self.prices, table.probe[2 * row + 1], columns)
                table.spare[row] = lesser(price, table.spare[row]) if part else price
        return None, as_doubles(table.reference[0, at]) + weights.insert

    def cell(self, table: Table, row: int, column: None, weights: Weights) -> Any:
        return table.spare[row], as_doubles(table.probe[2 * row])


def listed(a: Batch, b: Batch, replace: Floats, deletes: Floats, inserts: Floats) -> Problem:
    """Pose the problem, given the members' costs to replace and each symbol's gap cost."""
    (sources, rows), (targets, places) = a.derived(distinct), b.derived(distinct)
    parts, columns = _cut(targets, len(replace), max(_SHORT_LIST // len(sources), _SHORT_ROW))
    prices = _least(_least(replace.T, parts).T, sources)
    probes = np.array([deletes.view(np.int64), rows * len(parts)])
    references = np.array([inserts.view(np.int64), *columns.take(places, axis=1)])
    pricing = Listed(prices, len(columns))
    return Problem(pricing, a.recoded(probes), b.recoded(references), np.float64)


def distinct(batch: Batch) -> tuple[Indices, Indices]:
    """Return the distinct masks, and each symbol's place among them."""
    masks = np.concatenate(([0], batch.symbols[0]))  # The padding is looked up too.
    found = np.unique(masks)
    return found, found.searchsorted(masks[1:])


def _cut(masks: Indices, members: int, most: int) -> tuple[Indices, Indices]:
    """Return at `most` so many distinct parts, and each mask's places there as (parts, masks)."""
    parts, places, count = masks, np.arange(len(masks)), 1
    while len(parts) > most:
        count += 1
        windows = np.diff(1 << np.arange(count + 1) * members // count)
        parts, places = np.unique(masks & windows[:, None], return_inverse=True)
    return parts, places.reshape(count, -1)


def _least(costs: Floats, masks: Indices) -> Floats:
    """Return for each mask the least of its members' rows of `costs`, or infinity for none."""
    least = np.full((len(masks), costs.shape[1]), np.inf)
    _lower(least, costs.copy(), masks)
    return least


@kernel
def _lower(least: Floats, costs: Floats, masks: Indices) -> None:
    for row, mask in enumerate(masks):
        for member in range(len(costs)):
            if mask >> member & 1:
                for k in range(costs.shape[1]):
                    least[row, k] = min(least[row, k], costs[member, k])
