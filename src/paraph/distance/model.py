"""What the three cost models have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.lanes import MAX_WIDTH
from paraph.distance.problem import Problem
from paraph.distance.ratios import float_ratios, with_rebate
from paraph.distance.sweep import DELETED, INSERTED
from paraph.errors import InvalidArgument

Normalization = Literal["ngld", "ned1", "ned2"] | None
Amount = TypeVar("Amount", float, Floats)
Sequence = ArrayLike | str | bytes
Sequences = Iterable[Sequence] | Batch

NO_PAIRS = np.empty((2, 0), np.int64)
ONLY_PAIR = np.array([[0], [1]])

_MAX_COST = 1e100  # So that no sum overflows.
_MAX_WHOLE_COST = 64


class Steps(NamedTuple):
    """The steps of many best paths, pair after pair, each from its start. See `Alignment`."""

    pair: Indices
    probe: Indices
    reference: Indices
    costs: Floats


class CostModel(ABC):
    """What a symbol is, and what it costs to replace, delete and insert one."""

    kind: ClassVar[str]
    _weights: Floats = np.zeros((1, 4))  # For the pricing of `_problem`.

    def pack(self, sequences: Sequences) -> Batch:
        if isinstance(sequences, Batch):
            if sequences.kind != self.kind:
                raise InvalidArgument(f"these costs are for {self.kind}, not {sequences.kind}")
            return sequences
        if isinstance(sequences, str | bytes) or not np.iterable(sequences):
            raise InvalidArgument(f"expected a list of sequences, got {type(sequences).__name__}")
        arrays = [self._array(sequence) for sequence in sequences]
        return Batch.of(self.kind, self._join(arrays), [len(array) for array in arrays])

    def distance(self, a: Sequence, b: Sequence, normalize: Normalization) -> float:
        both = self.pack([a, b])
        return self.distances(both, both, ONLY_PAIR, normalize).item()

    def distances(self, a: Batch, b: Batch, pairs: Indices, normalize: Normalization) -> Floats:
        if normalize == "ned1":
            return self._least_ratios(a, b, pairs)
        least = self._least_costs(a, b, pairs)
        if normalize is None:
            return least
        first, second = (a.lengths, b.lengths) if normalize == "ned2" else self._gap_totals(a, b)
        return normalized(least, first[pairs[0]] + second[pairs[1]], normalize)

    def paths(self, a: Batch, b: Batch, pairs: Indices, ratio: float = 0.0) -> Steps:
        """Return the paths that are cheapest once `ratio` is taken from the cost of each step."""
        weights = with_rebate(self._weights, np.array([ratio]))
        (pair, i, j), costs = self._problem(a, b).best_paths(pairs, weights)
        deleted, inserted = np.flatnonzero(costs == DELETED), np.flatnonzero(costs == INSERTED)
        deletes, inserts = self._gaps(a, b)
        costs[deleted] = deletes[a.starts[pairs[0, pair[deleted]]] + i[deleted]]
        costs[inserted] = inserts[b.starts[pairs[1, pair[inserted]]] + j[inserted]]
        return Steps(pair, i, j, costs)

    @abstractmethod
    def _array(self, sequence: Sequence) -> NDArray[Any]:
        """Return one sequence, with its shape and type checked."""

    @abstractmethod
    def _join(self, arrays: list[NDArray[Any]]) -> NDArray[Any]:
        """Return a copy of all the symbols as (channels, symbols), with their values checked."""

    @abstractmethod
    def _problem(self, a: Batch, b: Batch) -> Problem:
        """Pose the problem in floats, which serve for any costs and lengths."""

    @abstractmethod
    def _gaps(self, a: Batch, b: Batch) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the cost to delete each symbol of `a`, and to insert each symbol of `b`."""

    # A model overrides these where it has a faster way, or a definition of its own.

    def _gap_totals(self, a: Batch, b: Batch) -> tuple[Floats, Floats]:
        deletes, inserts = self._gaps(a, b)
        return a.sums(deletes), b.sums(inserts)

    def _least_costs(self, a: Batch, b: Batch, pairs: Indices) -> Floats:
        return self._problem(a, b).least_costs(pairs, self._weights)

    def _least_ratios(self, a: Batch, b: Batch, pairs: Indices) -> Floats:
        return float_ratios(self._problem(a, b), pairs, self._weights)


def normalized(least: Amount, total: Any, normalize: Normalization) -> Amount:
    """Divide by the `total` of the lengths for Ned2, or of the gap costs for N-GLD."""
    divisor = total if normalize == "ned2" else (total + least) / 2
    return cast(Amount, least / (divisor + (divisor == 0)))


def real_array(values: object, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except (TypeError, ValueError) as error:
        raise InvalidArgument(f"{name} must be a regular array of real numbers") from error
    if array.dtype.kind not in "fiub":
        raise InvalidArgument(f"{name} must hold real numbers, not {array.dtype.name}")
    return array


def checked_costs(values: object, name: str) -> Floats:
    costs = real_array(values, name).astype(np.float64)
    if not ((costs >= 0) & (costs <= _MAX_COST)).all():
        raise InvalidArgument(f"{name} must be from 0 to {_MAX_COST:g}")
    return costs


def fits_16_bits(shorter: int, refund: int) -> bool:
    """Tell whether cells stay in range, if a diagonal step takes at most `refund` from them."""
    # They start at 0. Those of lanes that have yet to start must stay infinite meanwhile.
    return shorter * refund < 2**15 and MAX_WIDTH * refund < 2**14


def whole_unit(costs: Floats) -> float | None:
    """Return a unit in which the costs are small integers, if there is one.

    It is a power of two, so that integer and float lanes give the very same results.
    """
    for unit in (2.0**-power for power in range(7)):
        if not (costs % unit).any():
            return unit if costs.max() <= _MAX_WHOLE_COST * unit else None
    return None
