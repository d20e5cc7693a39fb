"""Ned1: the least ratio of cost to steps over all paths (Marzal and Vidal).

Take r from the cost of every step, and the least cost falls to 0 just when r is that ratio. So a
few ordinary sweeps find it, each pair with a ratio of its own.
"""

import numpy as np
from numpy.typing import NDArray

from paraph.distance.batch import Floats, Indices
from paraph.distance.lanes import MAX_WIDTH
from paraph.distance.problem import Problem

# Only rounding noise keeps the secant going past ten.
_MAX_SWEEPS = 30


def fit_exactly(n: Indices, m: Indices, weights: Floats) -> NDArray[np.bool_]:
    """Tell for which lengths `exact_ratios` stays within 32-bit lanes."""
    shorter = np.minimum(n, m)
    largest_step = 2 * weights.max() * (n + m) * (shorter + 1) + 1
    # A path has at most `shorter` diagonal steps, and lanes that have yet to start need room too.
    return np.asarray(largest_step * (shorter + 2 * MAX_WIDTH) < 2**31)


def exact_ratios(problem: Problem, pairs: Indices, weights: Floats) -> Floats:
    """Run Dinkelbach's iteration in integers: the best path's ratio is the next r."""
    n, m = problem.lengths(pairs)
    fewest, base = np.maximum(n, m), np.minimum(n, m) + 1
    # r is cost / steps, kept apart. Any first guess will do; a near one saves a sweep.
    steps = np.maximum(n + m, 1)
    cost = np.floor(steps * weights.max() / 3)
    open_ = np.flatnonzero(n + m)
    cost[n + m == 0] = 0
    while len(open_):
        c, s, f, b = cost[open_], steps[open_], fewest[open_], base[open_]
        # Each step also adds 1 below the last digit of its cost, which counts the path's steps.
        charges = (weights * s[:, None] - c[:, None]) * b[:, None] + 1
        packed = problem.least_costs(pairs.take(open_, axis=1), charges).astype(np.int64)
        excess, further = np.divmod(packed - f, b)
        steps[open_] = f + further
        cost[open_] = (excess + c * (f + further)) / s
        open_ = open_[excess != 0]
    return np.asarray(cost / steps)


def float_ratios(problem: Problem, pairs: Indices, weights: Floats) -> Floats:
    """Run the secant method, as floats cannot count steps. It ends on a straight piece, exactly."""
    n, m = problem.lengths(pairs)
    fewest, most = np.maximum(np.maximum(n, m), 1), np.maximum(n + m, 1)
    precision = 64 * np.finfo(problem.dtype).eps
    excess = problem.least_costs(pairs, weights)
    change = excess / most
    ratio: Floats = change.copy()
    for _ in range(_MAX_SWEEPS):
        open_ = np.flatnonzero(np.abs(change) > precision * ratio)
        if not len(open_):
            break
        r = ratio[open_]
        now = problem.least_costs(pairs.take(open_, axis=1), with_rebate(weights, r)) - r * n[open_]
        steps = np.clip((excess[open_] - now) / change[open_], fewest[open_], most[open_])
        excess[open_], change[open_] = now, now / steps
        ratio[open_] += change[open_]
    return ratio


def with_rebate(weights: Floats, ratios: Floats) -> Floats:
    """Take r from each insertion. Every path has n other steps, so that is as good as from all."""
    return weights - ratios[:, None] * [0, 0, 0, 1]
