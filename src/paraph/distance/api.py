"""Edit distances, one full table at a time."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.distance.compiled import kernel
from paraph.errors import InvalidArgument

Normalization = Literal["ngld", "ned1", "ned2"] | None


@dataclass(frozen=True, eq=False)
class SetCosts:
    delete: ArrayLike = 1.0
    insert: ArrayLike = 1.0
    replace: ArrayLike = 1.0


@dataclass(frozen=True)
class VectorCosts:
    pass


Costs = SetCosts | VectorCosts | None


@dataclass(frozen=True, eq=False)
class Alignment:
    probe: NDArray[np.int64]
    reference: NDArray[np.int64]
    costs: NDArray[np.float64]
    distance: float


class Steps(NamedTuple):
    pair: NDArray[np.int64]
    probe: NDArray[np.int64]
    reference: NDArray[np.int64]
    costs: NDArray[np.float64]


class Batch(tuple[Any, ...]):
    pass


def prepare(sequences: Iterable[Any], *, costs: Costs = None) -> Batch:
    return Batch(_checked(sequence) for sequence in sequences)


def _checked(sequence: Any) -> Any:
    if isinstance(sequence, str | bytes):
        sequence = [ord(c) if isinstance(c, str) else c for c in sequence]
    values = np.asarray(sequence, dtype=float)
    if not np.isfinite(values).all():
        raise InvalidArgument("a sequence holds a value that is not finite")
    return values


def _tables(a: Any, b: Any, costs: Costs, tolerance: float, *weights: float) -> Any:
    if costs is None:
        replace, delete, insert = map(float, weights)
        unequal = np.abs(a[:, None] - b) > tolerance
        return unequal * replace, np.full(len(a), delete), np.full(len(b), insert)
    if isinstance(costs, VectorCosts):
        x, y = a[:, :-1], b[:, :-1]
        return np.sqrt(((x[:, None] - y) ** 2).sum(2)), a[:, -1], b[:, -1]
    size = max([len(c) for c in map(np.asarray, vars(costs).values()) if c.ndim], default=32)
    x, y = (s.astype(np.int64)[:, None] >> np.arange(size) & 1 for s in (a, b))
    matrix = np.asarray(costs.replace) * (1.0 - np.eye(size))
    nearest = np.where(x[:, :, None], matrix, np.inf).min(1)
    table = np.where(y, nearest[:, None], np.inf).min(2)
    return table, x @ (np.ones(size) * costs.delete), y @ (np.ones(size) * costs.insert)


@kernel
def _path(replace: Any, delete: Any, insert: Any, shift: float) -> Any:
    n, m = replace.shape
    table, moves = np.zeros((n + 1, m + 1)), np.zeros((n + 1, m + 1), np.int8)
    for i in range(n + 1):
        for j in range(m + 1):
            best = np.inf if i + j else shift
            if i and j:
                best = table[i - 1, j - 1] + replace[i - 1, j - 1]
            if i and table[i - 1, j] + delete[i - 1] < best:
                best, moves[i, j] = table[i - 1, j] + delete[i - 1], 1
            if j and table[i, j - 1] + insert[j - 1] < best:
                best, moves[i, j] = table[i, j - 1] + insert[j - 1], 2
            table[i, j] = best - shift
    steps, at, i, j = np.empty((n + m, 3)), n + m, n, m
    while i + j:
        at, move = at - 1, moves[i, j]
        i, j = i - (move != 2), j - (move != 1)
        steps[at, 0], steps[at, 1] = (-1 if move == 2 else i), (-1 if move == 1 else j)
        steps[at, 2] = replace[i, j] if move == 0 else delete[i] if move == 1 else insert[j]
    return steps[at:]


def align(
    a: Any,
    b: Any,
    *,
    tolerance: float = 0,
    replace: float = 1,
    delete: float = 1,
    insert: float = 1,
    normalize: Normalization = None,
    costs: Costs = None,
) -> Alignment:
    tables = _tables(_checked(a), _checked(b), costs, tolerance, replace, delete, insert)
    steps = _path(*tables, 0.0)
    while normalize == "ned1" and len(steps):
        better = _path(*tables, steps[:, 2].mean())
        if better[:, 2].mean() >= steps[:, 2].mean():
            break
        steps = better
    total, count = steps[:, 2].sum(), len(a) + len(b)
    most = max(delete, insert) * count if costs is None else tables[1].sum() + tables[2].sum()
    divisors = {None: 1, "ned1": len(steps), "ned2": count, "ngld": (most + total) / 2}
    divisor = divisors[normalize] or 1
    probe, reference = steps[:, :2].T.astype(np.int64)
    return Alignment(probe, reference, steps[:, 2] / divisor, float(total / divisor))


def edit(a: Any, b: Any, **options: Any) -> float:
    return align(a, b, **options).distance


def cdist(
    probes: Iterable[Any],
    references: Iterable[Any],
    *,
    where: ArrayLike | None = None,
    workers: int | Executor = 1,
    **options: Any,
) -> NDArray[np.float64]:
    a, b = prepare(probes), prepare(references)
    result = np.full((len(a), len(b)), np.nan)
    for i, j in np.argwhere(np.ones_like(result) if where is None else where):
        result[i, j] = edit(a[i], b[j], **options)
    return result


def align_pairs(sequences: Iterable[Any], pairs: ArrayLike, **options: Any) -> Steps:
    batch = prepare(sequences)
    found = [align(batch[i], batch[j], **options) for i, j in np.asarray(pairs)]
    return Steps(
        np.repeat(np.arange(len(found)), [len(one.costs) for one in found]),
        np.concatenate([one.probe for one in found]),
        np.concatenate([one.reference for one in found]),
        np.concatenate([one.costs for one in found]),
    )
