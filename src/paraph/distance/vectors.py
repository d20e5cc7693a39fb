"""Vectors that carry their own cost to insert or delete, as a network gives them."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem
from numpy.typing import NDArray

from paraph.distance.batch import Batch
from paraph.distance.compiled import inlined
from paraph.distance.lanes import multiply_add, splat, sqrt
from paraph.distance.layout import SPARE, Table
from paraph.distance.model import CostModel, Sequence, real_array
from paraph.distance.problem import Problem
from paraph.distance.sweep import Weights
from paraph.errors import InvalidArgument

_MAX_VALUE = 1e15  # So that no sum of squares overflows in single precision.


class Euclidean(NamedTuple):
    """Prices vectors, with a channel for each value and a last one for the gap cost."""

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        if at % SPARE == 0:
            for row in range(0, table.depth, 2):
                _measure(table, row, at)
        return at % SPARE, table.reference[table.channels - 1, at] + weights.insert

    def cell(self, table: Table, row: int, ahead: int, weights: Weights) -> Any:
        return sqrt(table.spare[row * SPARE + ahead]), table.probe[(row + 1) * table.channels - 1]


@inlined
def _measure(table: Table, row: int, at: int) -> None:
    """Write the squared distances of two rows from four columns, which share their reads."""
    zero = splat(0, table.cells[0])
    sums = zero, zero, zero, zero, zero, zero, zero, zero  # As a tuple they stay in registers.
    for channel in range(table.channels - 1):
        for k in range(2 * SPARE):
            value = table.probe[(row + k // SPARE) * table.channels + channel]
            # Not by way of a dot product, whose rounding would swamp the small distances.
            apart = value - table.reference[channel, at + k % SPARE]
            sums = tuple_setitem(sums, k, multiply_add(apart, apart, sums[k]))
    for k in range(2 * SPARE):
        table.spare[row * SPARE + k] = sums[k]


class VectorCosts(CostModel):
    """Costs for symbols that are vectors, worked out in single precision.

    A sequence is an array (n, d + 1): each row holds d values, and then that symbol's cost to
    insert or delete. Replacing one symbol by another costs the Euclidean distance between them.

    >>> from paraph.distance import edit
    >>> edit([[0, 0, 9], [7, 7, 0.5]], [[3, 4, 9]], costs=VectorCosts())
    5.5
    """

    kind = "vectors"

    def _array(self, sequence: Sequence) -> NDArray[Any]:
        array = real_array(sequence, "a sequence")
        if array.ndim != 2 or array.shape[1] < 2:
            raise InvalidArgument(f"a sequence of vectors has shape (n, d + 1), not {array.shape}")
        return array

    def _join(self, arrays: list[NDArray[Any]]) -> NDArray[Any]:
        _require_one_dimension({array.shape[1] for array in arrays})
        rows = np.concatenate(arrays or [np.empty((0, 2))])
        if (
            not -_MAX_VALUE
            <= float(rows.min(initial=0))
            <= float(rows.max(initial=0))
            <= _MAX_VALUE
        ):
            raise InvalidArgument(f"a sequence holds NaN, or a value past {_MAX_VALUE:g}")
        symbols = rows.T.astype(np.float32, order="C")
        if symbols[-1].min(initial=0) < 0:
            raise InvalidArgument("a symbol's cost to insert or delete is negative")
        return symbols

    def _problem(self, a: Batch, b: Batch) -> Problem:
        _require_one_dimension({len(a.symbols), len(b.symbols)})
        return Problem(Euclidean(), a, b, np.float32)

    def _gaps(self, a: Batch, b: Batch) -> tuple[NDArray[Any], NDArray[Any]]:
        return a.symbols[-1], b.symbols[-1]


def _require_one_dimension(columns: set[int]) -> None:
    if len(columns) > 1:
        raise InvalidArgument(f"the sequences differ in their number of columns: {sorted(columns)}")
