"""Fill a matrix of distances, with the work shared out by table cells."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import product

import numpy as np
from numpy.typing import NDArray

from paraph.distance.batch import Batch, Floats, Indices

Measure = Callable[[Batch, Batch, Indices], Floats]
Wanted = NDArray[np.bool_]

_TASKS_PER_THREAD = 4
_TASKS_PER_EXECUTOR = 64  # It does not say how many workers it has.
_FEWEST_CELLS = 2_000_000  # A smaller task takes about as long to hand over as to do.


def fill(measure: Measure, a: Batch, b: Batch, wanted: Wanted, workers: int | Executor) -> Floats:
    """Return the distances of the wanted pairs, and NaN for the others."""
    result = np.full(wanted.shape, np.nan)
    if isinstance(workers, Executor):
        _share(measure, a, b, wanted, result, workers, _TASKS_PER_EXECUTOR)
    elif workers > 1 and a.size * b.size > 2 * _FEWEST_CELLS:
        # Threads that end with the call leave nothing for a fork to break.
        with ThreadPoolExecutor(workers) as threads:
            _share(measure, a, b, wanted, result, threads, _TASKS_PER_THREAD * workers)
    else:
        for block, probes, references, pairs in _blocks(a, b, wanted, result):
            block[pairs[0], pairs[1]] = measure(probes, references, pairs)
    return result


def _blocks(
    a: Batch, b: Batch, wanted: Wanted, result: Floats
) -> Iterator[tuple[Floats, Batch, Batch, Indices]]:
    for (rows, probes), (columns, references) in product(a.pieces(), b.pieces()):
        order = references.lengths.argsort()
        i, j = wanted[rows, columns].take(order, axis=1).nonzero()
        pairs = np.array([i, order[j]])
        if pairs.size:
            yield result[rows, columns], probes, references, pairs


def _share(
    measure: Measure,
    a: Batch,
    b: Batch,
    wanted: Wanted,
    result: Floats,
    executor: Executor,
    tasks: int,
) -> None:
    total = np.einsum("i,ij,j", a.lengths, wanted, b.lengths)
    share = max(total / tasks, _FEWEST_CELLS)
    running = []
    try:
        for block, probes, references, pairs in _blocks(a, b, wanted, result):
            cells = np.cumsum(probes.lengths[pairs[0]] * references.lengths[pairs[1]])
            marks = np.linspace(0, cells[-1], math.ceil(cells[-1] / share) + 1)[1:-1]
            for part in np.split(pairs, np.searchsorted(cells, marks), axis=1):
                if part.size:
                    running.append(
                        (block, part, executor.submit(measure, probes, references, part))
                    )
        for block, part, task in running:
            block[part[0], part[1]] = task.result()
    except BaseException:
        for _, _, task in running:
            task.cancel()
        raise
