"""Numbers that are equal within a tolerance, with three weights (Doroz, Wróbel and Porwik)."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from paraph.distance.batch import PIECE, Batch, Floats, Indices
from paraph.distance.compiled import kernel
from paraph.distance.lanes import splat, where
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
from paraph.distance.ratios import exact_ratios, fit_exactly
from paraph.distance.sweep import Weights
from paraph.errors import InvalidArgument


class Values(NamedTuple):
    """Prices the numbers themselves."""

    tolerance: float

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        return table.reference[0, at], weights.insert

    def cell(self, table: Table, at: int, value: Any, weights: Weights) -> Any:
        equal = abs(table.probe[at] - value) <= splat(self.tolerance, value)
        return where(equal, weights.match, weights.mismatch), weights.delete


class Ranks(NamedTuple):
    """Prices the reference's ranks against the run of ranks that each value of the probe equals.

    Ranks take a quarter of the bits, and unlike rounded values they change no comparison.
    """

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        return table.reference[0, at], weights.insert

    def cell(self, table: Table, at: int, rank: Any, weights: Weights) -> Any:
        equal = rank - table.probe[at] < table.probe[at + 1]
        return where(equal, weights.match, weights.mismatch), weights.delete


class ScalarCosts(CostModel):
    kind = "numbers"

    def __init__(self, tolerance: float, replace: float, delete: float, insert: float) -> None:
        self._values = Values(_number(tolerance, "tolerance"))
        weights = _number(replace, "replace"), _number(delete, "delete"), _number(insert, "insert")
        self._weights = np.array([[0.0, *weights]])
        self._unit = whole_unit(self._weights)
        if self._unit:
            self._whole = self._weights / self._unit
            # Each diagonal step takes a deletion and an insertion from a cell, which starts at 0.
            self._longest_in_16_bits = (2**15 - 1) // max(int(self._whole[0, 2:].sum()), 1)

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
            raise InvalidArgument("a sequence holds NaN or infinity")
        return values[None]

    def _problem(self, a: Batch, b: Batch) -> Problem:
        return Problem(self._values, a, b, np.float64)

    def _gaps(self, a: Batch, b: Batch) -> tuple[Floats, Floats]:
        return np.full(a.size, self._weights[0, 2]), np.full(b.size, self._weights[0, 3])

    def _gap_totals(self, a: Batch, b: Batch) -> tuple[Floats, Floats]:
        dearer = max(self._weights[0, 2:].tolist())  # As in the paper's N-GLD.
        return a.lengths * dearer, b.lengths * dearer

    def _least_costs(self, a: Batch, b: Batch, pairs: Indices) -> Floats:
        if self._unit:
            _compile_for_all_shapes(np.int16)
            if min(a.longest, b.longest) <= self._longest_in_16_bits:
                problem = self._whole_problem(a, b, pairs.shape[1], np.int16)
                return problem.least_costs(pairs, self._whole) * self._unit
        return super()._least_costs(a, b, pairs)

    def _least_ratios(self, a: Batch, b: Batch, pairs: Indices) -> Floats:
        if not self._unit:
            return super()._least_ratios(a, b, pairs)
        _compile_for_all_shapes(np.int32)
        problem = self._whole_problem(a, b, 3 * pairs.shape[1], np.int32)  # About three sweeps.
        fit = fit_exactly(*problem.lengths(pairs), self._whole)
        ratios = np.empty(len(fit))
        ratios[fit] = exact_ratios(problem, pairs.compress(fit, axis=1), self._whole) * self._unit
        if not fit.all():
            ratios[~fit] = super()._least_ratios(a, b, pairs.compress(~fit, axis=1))
        return ratios

    def _whole_problem(self, a: Batch, b: Batch, sweeps: int, dtype: DTypeLike) -> Problem:
        """Pose the problem in ranks if the sweeps would repay the sorting, and else in values."""
        if sweeps > 10 and b.size <= PIECE:
            cells = sweeps * a.size / len(a) * b.size / len(b)
            # What ranking costs, counted in the cells that it takes to win that time back.
            price = 1e6 + sum(side.size * (100 if side.kept else 1000) for side in (a, b))
            if cells > price:
                return _in_ranks(a, b, self._values.tolerance, dtype)
        return Problem(self._values, a, b, dtype)


def _number(value: float, name: str) -> float:
    number = checked_costs(value, name)
    if number.ndim:
        raise InvalidArgument(f"{name} must be one number")
    return float(number)


def _exact_as_floats(integers: NDArray[Any]) -> bool:
    return max(-int(integers.min(initial=0)), int(integers.max(initial=0))) <= 2**53


def _in_ranks(a: Batch, b: Batch, tolerance: float, dtype: DTypeLike) -> Problem:
    (values, places), (levels, ranks) = a.ranked(), b.ranked()
    runs = np.empty((2, len(values)), np.int16)
    _find_runs(values, levels, tolerance, runs)
    probes, references = runs.take(places, axis=1), ranks.astype(np.int16)[None]
    return Problem(Ranks(), a.recoded(probes), b.recoded(references), dtype)


@kernel
def _find_runs(values: Floats, levels: Floats, tolerance: float, runs: NDArray[np.int16]) -> None:
    """Find the first level and the number of levels that each value equals. Both are in order."""
    first = end = 0
    for k in range(len(values)):
        while first < len(levels) and values[k] - levels[first] > tolerance:
            first += 1
        while end < len(levels) and levels[end] - values[k] <= tolerance:
            end += 1
        # The offset wraps round, and makes one signed comparison test both ends of the run.
        runs[0, k], runs[1, k] = first + 2**15, end - first + 2**15


@functools.cache
def _compile_for_all_shapes(dtype: DTypeLike) -> None:
    """Compile now each kernel that the lengths may pick, so that no later run stalls on one."""
    empty = Batch.of(ScalarCosts.kind, np.empty((1, 0)), [])
    for problem in (
        Problem(Values(0.0), empty, empty, np.float64),
        Problem(Values(0.0), empty, empty, dtype),
        _in_ranks(empty, empty, 0.0, dtype),
    ):
        problem.least_costs(NO_PAIRS, np.zeros((1, 4)))
