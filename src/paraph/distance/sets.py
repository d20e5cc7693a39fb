"""Sets of members, such as events that happen at once (Schimke, Vielhauer and Dittmann)."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.lanes import splat, where
from paraph.distance.layout import Table
from paraph.distance.model import (
    NO_PAIRS,
    CostModel,
    Sequence,
    checked_costs,
    fits_16_bits,
    real_array,
    whole_unit,
)
from paraph.distance.prices import distinct, listed
from paraph.distance.problem import Problem
from paraph.distance.sweep import Weights
from paraph.errors import InvalidArgument

MAX_MEMBERS = 32


class Masks(NamedTuple):
    """Prices masks whose members all cost alike, in integers.

    The channels are the two halves of the mask, and its gap cost, which is paid beforehand.
    """

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        symbols = table.reference
        return (symbols[0, at], symbols[1, at], symbols[2, at]), weights.insert

    def cell(self, table: Table, row: int, column: Any, weights: Weights) -> Any:
        (low, high, refund), zero = column, splat(0, weights.match)
        shared = table.probe[3 * row] & low | table.probe[3 * row + 1] & high
        replace = where(shared == zero, weights.mismatch, zero)
        return replace - refund - table.probe[3 * row + 2], weights.delete


class SetCosts(CostModel):
    """Costs for symbols that are sets over an alphabet of up to 32 members.

    A symbol is a bit mask with at least one bit set. Deleting or inserting it costs the sum over
    its members. Replacing it by another costs the least over all pairs of members, and so nothing
    if the two share one.

    Args:
        delete, insert: One cost for all members, or a vector with one for each.
        replace: One cost, or a matrix whose [i, j] turns member i into member j. Its diagonal
            counts as 0.

    >>> from paraph.distance import edit
    >>> edit([0b011, 0b100], [0b001], costs=SetCosts(delete=[1, 1, 0.5]))
    0.5
    """

    kind = "sets"

    def __init__(self, delete: ArrayLike = 1, insert: ArrayLike = 1, replace: ArrayLike = 1):
        delete, insert = checked_costs(delete, "delete"), checked_costs(insert, "insert")
        replace = checked_costs(replace, "replace")
        sizes = {*delete.shape, *insert.shape, *replace.shape} or {MAX_MEMBERS}
        size = sizes.pop()
        shaped = delete.ndim <= 1 and insert.ndim <= 1 and replace.ndim in (0, 2)
        if sizes or not shaped or not 1 <= size <= MAX_MEMBERS:
            raise InvalidArgument(
                "delete and insert must be numbers or vectors, and replace a number or a square "
                f"matrix, all for one alphabet of 1 to {MAX_MEMBERS} members"
            )
        others = ~np.eye(size, dtype=bool)
        self._delete, self._insert = np.full(size, delete), np.full(size, insert)
        self._replace = replace * others
        groups = self._replace[others], self._delete, self._insert
        self._dearest = np.array([costs.max(initial=0) for costs in groups])
        alike = all((costs == costs[:1]).all() for costs in groups)
        self._unit = whole_unit(self._dearest) if alike else None

    def _array(self, sequence: Sequence) -> NDArray[Any]:
        array = real_array(sequence, "a sequence")
        if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
            raise InvalidArgument("a sequence of sets is one row of integer bit masks")
        return array

    def _join(self, arrays: list[NDArray[Any]]) -> NDArray[Any]:
        masks = np.concatenate(arrays or [np.empty(0)], dtype=np.int64, casting="unsafe")
        if masks.min(initial=1) < 1 or masks.max(initial=1) >> MAX_MEMBERS:
            raise InvalidArgument(f"a bit mask must be from 1 to 2**{MAX_MEMBERS} - 1")
        return masks.astype(np.uint32)[None]

    def _checked(self, masks: NDArray[Any]) -> NDArray[Any]:
        if int(masks.max(initial=0)) >> len(self._delete):
            raise InvalidArgument(f"a symbol has a member past the {len(self._delete)} with costs")
        return masks

    def _problem(self, a: Batch, b: Batch) -> Problem:
        return listed(a, b, self._replace, *self._gaps(a, b))

    def _gaps(self, a: Batch, b: Batch) -> tuple[Floats, Floats]:
        return self._summed(self._delete, a), self._summed(self._insert, b)

    def _summed(self, costs: Floats, batch: Batch) -> Floats:
        masks, places = batch.derived(distinct)
        members = self._checked(masks)[:, None] >> np.arange(len(costs)) & 1
        # Member by member, as a matrix product may round a symbol's sum by its place in the batch.
        return np.cumsum(costs * members, axis=1)[:, -1].take(places)

    def _least_costs(self, a: Batch, b: Batch, pairs: Indices) -> Floats:
        if not self._unit:
            return super()._least_costs(a, b, pairs)
        _compile_for_all_shapes()
        replace, delete, insert = (self._dearest / self._unit).astype(np.int16)
        x, y = self._halved(a, delete), self._halved(b, insert)
        refund = int(x.symbols[2].max(initial=0)) + int(y.symbols[2].max(initial=0))
        if not fits_16_bits(min(a.longest, b.longest), refund):
            return super()._least_costs(a, b, pairs)
        prepaid: Floats = x.sums(x.symbols[2])[pairs[0]] + y.sums(y.symbols[2])[pairs[1]]
        weights = np.array([[0.0, replace, 0.0, 0.0]])
        least = Problem(Masks(), x, y, np.int16).least_costs(pairs, weights)
        return (least + prepaid) * self._unit

    def _halved(self, batch: Batch, gap: np.int16) -> Batch:
        masks = self._checked(batch.symbols[0])
        channels = masks, masks >> 16, np.bitwise_count(masks) * gap
        return batch.recoded(np.array(channels, np.int16))


@functools.cache
def _compile_for_all_shapes() -> None:
    """Compile now each kernel that the lengths may pick, so that no later run stalls on one."""
    costs, empty = SetCosts(), Batch.of(SetCosts.kind, np.empty((1, 0), np.uint32), [])
    halved = costs._halved(empty, np.int16(0))
    for problem in (costs._problem(empty, empty), Problem(Masks(), halved, halved, np.int16)):
        problem.least_costs(NO_PAIRS, np.zeros((1, 4)))
