"""Numbers as their ranks, which take a quarter of the bits and change no comparison.

The reference's values in order are its *levels*. Each value of the probe equals a run of them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.compiled import kernel
from paraph.distance.lanes import where
from paraph.distance.layout import Table, new_scratch
from paraph.distance.problem import Problem
from paraph.distance.sweep import Weights, least_costs

Counts = NDArray[np.uint32]


class Ranks(NamedTuple):
    """Prices the reference's ranks against the start and the length of each of the probe's runs."""

    def column(self, table: Table, at: int, weights: Weights) -> Any:
        return table.reference[0, at], weights.insert

    def cell(self, table: Table, row: int, rank: Any, weights: Weights) -> Any:
        equal = rank - table.probe[2 * row] < table.probe[2 * row + 1]
        return where(equal, weights.match, weights.mismatch), weights.delete


def in_ranks(a: Batch, b: Batch, pairs: Indices, tolerance: float, dtype: DTypeLike) -> Problem:
    """Pose the problem for these pairs alone. `b` must have fewer values than `dtype` has."""
    levels, ranks = b.derived(_ranked)
    runs, offset = np.empty((2, a.size), np.uint32), np.iinfo(dtype).min
    probes = a.symbols[0], a.starts, pairs[0]
    _find_runs(probes, levels, tolerance, offset, runs, np.empty(a.longest))
    a, b = a.recoded(runs.astype(dtype)), b.recoded(ranks.astype(dtype)[None])
    return Problem(Ranks(), a, b, dtype)


@kernel
def pair_cost(a: Floats, b: Floats, levels: Floats, tolerance: float, weights: Floats) -> float:
    """Do for one pair, in 16 bits, all that `in_ranks` and `Problem` do for many.

    Their steps in Python would take longer than the sweep. Return NaN if a value is not finite.
    """
    for values in (a, b):
        for value in values:
            if not np.isfinite(value):
                return np.nan
    n, m = len(a), len(b)
    starts, pairs = np.zeros((2, 2), np.int64), np.zeros((2, 1), np.int64)
    starts[0, 1], starts[1, 1] = n, m
    runs, ranks = np.empty((2, n), np.uint32), np.empty((1, m), np.uint32)
    room, result = np.empty(max(n, m)), np.empty(1)
    _find_runs((a, starts[0], pairs[0]), levels, tolerance, np.iinfo(np.int16).min, runs, room)
    _count_levels(b, levels, 0.0, False, ranks[0], room)
    probe, reference = runs.astype(np.int16), ranks.astype(np.int16)
    job = probe, starts[0], reference, starts[1], pairs, weights, result
    least_costs(Ranks(), job, new_scratch(probe, n, reference, m, np.int16, False), False)
    return float(result[0])


def _ranked(batch: Batch) -> tuple[Floats, Counts]:
    levels, ranks = np.sort(batch.symbols[0]), np.empty(batch.size, np.uint32)
    _count_levels(batch.symbols[0], levels, 0.0, False, ranks, np.empty(batch.size))
    return levels, ranks


@kernel
def _find_runs(
    probes: Any, levels: Floats, tolerance: float, offset: int, runs: Counts, room: Floats
) -> None:
    values, starts, wanted = probes
    for at, probe in enumerate(wanted):
        if at == 0 or probe != wanted[at - 1]:
            start, end = starts[probe], starts[probe + 1]
            firsts, ends = runs[0][start:end], runs[1][start:end]
            _count_levels(values[start:end], levels, -tolerance, False, firsts, room)
            _count_levels(values[start:end], levels, tolerance, True, ends, room)
            for k in range(end - start):
                # The offset wraps round, and makes one signed comparison test both ends of the run.
                firsts[k], ends[k] = firsts[k] + offset, ends[k] - firsts[k] + offset


@kernel
def _count_levels(
    values: Floats, levels: Floats, reach: float, inclusive: bool, counts: Counts, room: Floats
) -> None:
    """Count the levels that pass each value by less than `reach`, or by it if `inclusive`.

    The searches halve in step, so that their comparisons are vectors and none is a branch.
    """
    for k in range(len(values)):
        counts[k] = 0
    unknown = len(levels)
    while unknown:
        half = (unknown + 1) // 2
        middles = levels[half - 1 :]
        for k in range(len(values)):
            room[k] = middles[counts[k]]
        for k in range(len(values)):
            excess = room[k] - values[k]
            counts[k] += half * ((excess < reach) | (excess == reach) & inclusive)
        unknown -= half
