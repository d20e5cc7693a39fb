"""Sets of members, such as events that happen at once (Schimke, Vielhauer and Dittmann)."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.folding import fold_cell, fold_column, foldable
from paraph.distance.lanes import infinity, lesser, splat, where
from paraph.distance.layout import Table
from paraph.distance.model import (
    NO_PAIRS,
    CostModel,
    Sequence,
    checked_costs,
    real_array,
    whole_unit,
)
from paraph.distance.problem import Problem
from paraph.distance.sweep import Weights
from paraph.errors import InvalidArgument

MAX_MEMBERS = 32
_LONGEST_IN_32_BITS = 2**18  # A diagonal step refunds at most 2 * 32 members * 64 units.


class Masks(NamedTuple):
    """Prices masks whose members all cost alike, in integers. Channel 1 is the prepaid gap cost."""

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        mask, refund = table.reference[0, at], table.reference[1, at]
        return (mask, weights.match - refund, weights.mismatch - refund), weights.insert

    def cell(self, table: Table, at: int, column: Any, weights: Weights) -> Any:
        mask, match, mismatch = column
        apart = table.probe[at] & mask == splat(0, mask)
        return where(apart, mismatch, match) - table.probe[at + 1], weights.delete


class Members(NamedTuple):
    """Prices any costs, with a channel for each member and a last one for the gap cost.

    The probe gives its least cost to become the member, and the reference 0 if it has the member
    and else infinity.
    """

    def accumulate(self, least: Any, become: Any, absent: Any) -> Any:
        return lesser(become + absent, least)

    def combine(self, least: Any, other: Any) -> Any:
        return lesser(least, other)

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        return fold_column(self, table, at, weights, infinity(weights.match))

    def cell(self, table: Table, at: int, column: Any, weights: Weights) -> Any:
        return fold_cell(self, table, at, column)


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

    def _masks(self, batch: Batch) -> NDArray[np.uint32]:
        masks: NDArray[np.uint32] = batch.symbols[0]
        if int(masks.max(initial=0)) >> len(self._delete):
            raise InvalidArgument(f"a symbol has a member past the {len(self._delete)} with costs")
        return masks

    def _distinct(self, batch: Batch) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
        """Return (members, distinct symbols), true where it has it, and each symbol's place."""
        masks, places = np.unique(self._masks(batch), return_inverse=True)
        return masks >> np.arange(len(self._delete))[:, None] & 1 == 1, places

    def _problem(self, a: Batch, b: Batch) -> Problem:
        (has, a_places), (wants, b_places) = self._distinct(a), self._distinct(b)
        become = np.full(has.shape, np.inf)
        for member in np.flatnonzero(has.any(axis=1)):
            np.minimum(become, self._replace[member, :, None], out=become, where=has[member])
        probes = foldable(become, _summed(self._delete, has), 0).take(a_places, axis=1)
        absent = np.where(wants, 0, np.inf)
        references = foldable(absent, _summed(self._insert, wants), np.inf).take(b_places, axis=1)
        return Problem(Members(), a.recoded(probes), b.recoded(references), np.float64)

    def _gaps(self, a: Batch, b: Batch) -> tuple[Floats, Floats]:
        (has, a_places), (wants, b_places) = self._distinct(a), self._distinct(b)
        return _summed(self._delete, has)[a_places], _summed(self._insert, wants)[b_places]

    def _least_costs(self, a: Batch, b: Batch, pairs: Indices) -> Floats:
        if self._unit:
            _compile_for_long_sequences()
        if not self._unit or min(a.longest, b.longest) > _LONGEST_IN_32_BITS:
            return super()._least_costs(a, b, pairs)
        replace, delete, insert = (self._dearest / self._unit).astype(np.int32)
        a, b = self._with_gaps(a, delete), self._with_gaps(b, insert)
        prepaid: Floats = a.sums(a.symbols[1])[pairs[0]] + b.sums(b.symbols[1])[pairs[1]]
        weights = np.array([[0.0, replace, 0.0, 0.0]])
        least = Problem(Masks(), a, b, np.int32).least_costs(pairs, weights)
        return (least + prepaid) * self._unit

    def _with_gaps(self, batch: Batch, each: np.int32) -> Batch:
        masks = self._masks(batch)
        return batch.recoded(np.array([masks.view(np.int32), np.bitwise_count(masks) * each]))


def _summed(costs: Floats, members: NDArray[np.bool_]) -> Floats:
    # Member by member, as a matrix product may round a symbol's sum by its place in the batch.
    return np.cumsum(costs[:, None] * members, axis=0)[-1, :]


@functools.cache
def _compile_for_long_sequences() -> None:
    """Compile now the kernel that only a length would pick, so that no later run stalls on it."""
    empty = Batch.of(SetCosts.kind, np.empty((1, 0)), [])
    Problem(Members(), empty, empty, np.float64).least_costs(NO_PAIRS, np.zeros((1, 4)))
