"""Slow, obvious edit distances that share no code with the kernels.

Each cost model is three functions of symbols: replace(x, y), delete(x) and insert(y).
"""

import math
from typing import NamedTuple

import numpy as np


class Prices(NamedTuple):
    replace: object
    delete: object
    insert: object
    ceiling: object = None  # The T of N-GLD, if it is not the sum of all gap costs.


def numbers(tolerance=0, replace=1, delete=1, insert=1):
    return Prices(
        lambda x, y: 0 if abs(x - y) <= tolerance else replace,
        lambda x: delete,
        lambda y: insert,
        lambda a, b: max(delete, insert) * (len(a) + len(b)),
    )


def sets(delete=1, insert=1, replace=1):
    def members(mask):
        return [k for k in range(32) if int(mask) >> k & 1]

    def pick(costs, *index):
        return np.asarray(costs)[index] if np.ndim(costs) else costs

    return Prices(
        lambda x, y: min(pick(replace, i, j) * (i != j) for i in members(x) for j in members(y)),
        lambda x: sum(pick(delete, i) for i in members(x)),
        lambda y: sum(pick(insert, j) for j in members(y)),
    )


def vectors():
    return Prices(
        lambda x, y: math.dist(x[:-1], y[:-1]), lambda x: float(x[-1]), lambda y: float(y[-1])
    )


def least_cost(a, b, prices):
    table = [[0.0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            ways = []
            if i:
                ways.append(table[i - 1][j] + prices.delete(a[i - 1]))
            if j:
                ways.append(table[i][j - 1] + prices.insert(b[j - 1]))
            if i and j:
                ways.append(table[i - 1][j - 1] + prices.replace(a[i - 1], b[j - 1]))
            table[i][j] = min(ways, default=0.0)
    return table[-1][-1]


def least_ratio(a, b, prices):
    """Marzal and Vidal's own way: the least cost for each number of steps."""
    most = len(a) + len(b)
    table = np.full((len(a) + 1, len(b) + 1, most + 1), np.inf)
    table[0, 0, 0] = 0
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            cell = table[i, j, 1:]
            if i:
                cell[:] = np.minimum(cell, table[i - 1, j, :-1] + prices.delete(a[i - 1]))
            if j:
                cell[:] = np.minimum(cell, table[i, j - 1, :-1] + prices.insert(b[j - 1]))
            if i and j:
                replace = prices.replace(a[i - 1], b[j - 1])
                cell[:] = np.minimum(cell, table[i - 1, j - 1, :-1] + replace)
    return min(table[-1, -1, 1:] / np.arange(1, most + 1), default=0.0)


def all_paths(a, b, prices):
    """Yield the cost and the number of steps of every path."""
    if not len(a) and not len(b):
        yield 0.0, 0
    firsts = []
    if len(a):
        firsts.append((prices.delete(a[0]), a[1:], b))
    if len(b):
        firsts.append((prices.insert(b[0]), a, b[1:]))
    if len(a) and len(b):
        firsts.append((prices.replace(a[0], b[0]), a[1:], b[1:]))
    for first, *rest in firsts:
        for cost, steps in all_paths(*rest, prices):
            yield first + cost, steps + 1


def distance(a, b, prices, normalize=None):
    if normalize == "ned1":
        return least_ratio(a, b, prices)
    cost = least_cost(a, b, prices)
    if normalize is None or not cost:
        return cost
    if normalize == "ned2":
        return cost / (len(a) + len(b))
    gaps = sum(map(prices.delete, a)) + sum(map(prices.insert, b))
    return 2 * cost / ((prices.ceiling(a, b) if prices.ceiling else gaps) + cost)


def step_costs(a, b, prices, probe, reference):
    """Price a path, having checked that it takes each symbol once and in order."""
    assert [i for i in probe if i >= 0] == list(range(len(a)))
    assert [j for j in reference if j >= 0] == list(range(len(b)))
    assert all(max(step) >= 0 for step in zip(probe, reference, strict=True))

    def price(i, j):
        if i < 0:
            return prices.insert(b[j])
        return prices.delete(a[i]) if j < 0 else prices.replace(a[i], b[j])

    return np.array(list(map(price, probe, reference)), float)
