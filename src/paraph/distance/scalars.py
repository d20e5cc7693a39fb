"""Numbers that are equal within a tolerance, with three weights (Doroz, Wróbel and Porwik)."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from paraph.distance.batch import PIECE, Batch, Floats, Indices
from paraph.distance.lanes import splat, where
from paraph.distance.layout import Table
from paraph.distance.model import (
    NO_PAIRS,
    CostModel,
    Normalization,
    Sequence,
    checked_costs,
    fits_16_bits,
    normalized,
    real_array,
    whole_unit,
)
from paraph.distance.problem import Problem
from paraph.distance.ranks import in_ranks, pair_cost
from paraph.distance.ratios import exact_ratios, fit_exactly
from paraph.distance.sweep import Weights
from paraph.errors import InvalidArgument

_NOT_FINITE = "a sequence holds NaN or infinity"


class Values(NamedTuple):
    """Prices the numbers themselves."""

    tolerance: float

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        return table.reference[0, at], weights.insert

    def cell(self, table: Table, row: int, value: Any, weights: Weights) -> Any:
        equal = abs(table.probe[row] - value) <= splat(self.tolerance, value)
        return where(equal, weights.match, weights.mismatch), weights.delete


class ScalarCosts(CostModel):
    kind = "numbers"

    def __init__(self, tolerance: float, replace: float, delete: float, insert: float) -> None:
        self._tolerance = _number(tolerance, "tolerance")
        weights = _number(replace, "replace"), _number(delete, "delete"), _number(insert, "insert")
        self._weights = np.array([[0.0, *weights]])
        self._dearer_gap = max(weights[1:])  # What the paper's N-GLD counts for every symbol.
        self._unit = whole_unit(self._weights)
        if self._unit:
            self._whole = self._weights / self._unit
            self._refund = int(self._whole[0, 2:].sum())

    def distance(self, a: Sequence, b: Sequence, normalize: Normalization) -> float:
        x, y = self._array(a), self._array(b)
        shorter = min(len(x), len(y))
        if not self._unit or normalize == "ned1" or not self._fits_16_bits(shorter, len(y)):
            return super().distance(x, y, normalize)
        _compile_for_all_shapes(np.int16)
        x, y, levels = x.astype(float), y.astype(float), y.astype(float)
        levels.sort()
        least = pair_cost(x, y, levels, self._tolerance, self._whole) * self._unit
        if math.isnan(least):
            raise InvalidArgument(_NOT_FINITE)
        total = (len(x) + len(y)) * (self._dearer_gap if normalize == "ngld" else 1)
        return normalized(least, total, normalize) if normalize else least

    def _array(self, sequence: Sequence) -> NDArray[Any]:
        if isinstance(sequence, str):
            return np.frombuffer(sequence.encode("utf-32-le", "surrogatepass"), "<u4")
        if isinstance(sequence, bytes):
            return np.frombuffer(sequence, np.uint8)
        array = real_array(sequence, "a sequence")
        if array.ndim != 1:
            raise InvalidArgument(f"a sequence of numbers has one dimension, not {array.ndim}")
        if array.dtype.kind != "f" and array.itemsize > 4 and not _exact_as_floats(array):
            raise InvalidArgument("integers past 2**53 cannot be compared exactly")
        return array

    def _join(self, arrays: list[NDArray[Any]]) -> NDArray[Any]:
        values = np.concatenate(arrays or [np.empty(0)], dtype=np.float64)
        if np.count_nonzero(np.isfinite(values)) < len(values):
            raise InvalidArgument(_NOT_FINITE)
        return values[None]

    def _problem(self, a: Batch, b: Batch) -> Problem:
        return Problem(Values(self._tolerance), a, b, np.float64)

    def _gaps(self, a: Batch, b: Batch) -> tuple[Floats, Floats]:
        return np.full(a.size, self._weights[0, 2]), np.full(b.size, self._weights[0, 3])

    def _gap_totals(self, a: Batch, b: Batch) -> tuple[Floats, Floats]:
        gap = np.float64(self._dearer_gap)
        return a.lengths * gap, b.lengths * gap

    def _least_costs(self, a: Batch, b: Batch, pairs: Indices) -> Floats:
        if self._unit:
            _compile_for_all_shapes(np.int16)
            if self._fits_16_bits(min(a.longest, b.longest), b.size):
                problem = in_ranks(a, b, pairs, self._tolerance, np.int16)
                return problem.least_costs(pairs, self._whole) * self._unit
        return super()._least_costs(a, b, pairs)

    def _least_ratios(self, a: Batch, b: Batch, pairs: Indices) -> Floats:
        if not self._unit:
            return super()._least_ratios(a, b, pairs)
        _compile_for_all_shapes(np.int32)
        fit = fit_exactly(a.lengths[pairs[0]], b.lengths[pairs[1]], self._whole)
        ratios, exact = np.empty(len(fit)), pairs.compress(fit, axis=1)
        if exact.size:
            problem = in_ranks(a, b, exact, self._tolerance, np.int32)
            ratios[fit] = exact_ratios(problem, exact, self._whole) * self._unit
        if not fit.all():
            ratios[~fit] = super()._least_ratios(a, b, pairs.compress(~fit, axis=1))
        return ratios

    def _fits_16_bits(self, shorter: int, levels: int) -> bool:
        return levels <= PIECE and fits_16_bits(shorter, self._refund)


def _number(value: float, name: str) -> float:
    number = checked_costs(value, name)
    if number.ndim:
        raise InvalidArgument(f"{name} must be one number")
    return float(number)


def _exact_as_floats(integers: NDArray[Any]) -> bool:
    return max(-int(integers.min(initial=0)), int(integers.max(initial=0))) <= 2**53


@functools.cache
def _compile_for_all_shapes(dtype: DTypeLike) -> None:
    """Compile now each kernel that the lengths may pick, so that no later run stalls on one."""
    empty = Batch.of(ScalarCosts.kind, np.empty((1, 0)), [])
    in_values = Problem(Values(0.0), empty, empty, np.float64)
    for problem in (in_values, in_ranks(empty, empty, NO_PAIRS, 0.0, dtype)):
        problem.least_costs(NO_PAIRS, np.zeros((1, 4)))
