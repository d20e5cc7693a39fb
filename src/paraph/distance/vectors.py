"""Vectors that carry their own cost to insert or delete, as a network gives them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.distance.batch import Batch
from paraph.distance.folding import FOLD, fold_cell, fold_column, foldable
from paraph.distance.lanes import multiply_add, splat, sqrt
from paraph.distance.layout import Table
from paraph.distance.model import CostModel, Sequence, real_array
from paraph.distance.problem import Problem
from paraph.distance.sweep import Weights
from paraph.errors import InvalidArgument

_MAX_VALUE = 1e15  # So that no sum of squares overflows in single precision.


class Euclidean(NamedTuple):
    """Prices vectors, with a channel for each value and a last one for the gap cost."""

    def accumulate(self, total: Any, a: Any, b: Any) -> Any:
        # Not by way of a dot product, whose rounding would swamp the small distances that matter.
        return multiply_add(a - b, a - b, total)

    def combine(self, total: Any, other: Any) -> Any:
        return total + other

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        return fold_column(self, table, at, weights, splat(0, weights.match))

    def cell(self, table: Table, at: int, column: Any, weights: Weights) -> Any:
        squares, delete = fold_cell(self, table, at, column)
        return sqrt(squares), delete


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
        return Problem(Euclidean(), _padded(a), _padded(b), np.float32)

    def _gaps(self, a: Batch, b: Batch) -> tuple[NDArray[Any], NDArray[Any]]:
        return a.symbols[-1], b.symbols[-1]


def _require_one_dimension(columns: set[int]) -> None:
    if len(columns) > 1:
        raise InvalidArgument(f"the sequences differ in their number of columns: {sorted(columns)}")


def _padded(batch: Batch) -> Batch:
    values, gaps = batch.symbols[:-1], batch.symbols[-1]
    return batch.recoded(foldable(values, gaps, 0)) if len(values) % FOLD else batch
