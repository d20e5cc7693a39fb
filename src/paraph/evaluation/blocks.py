"""Blocks of distances, measured in this process or shared out on an executor."""

import math
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import closing
from functools import partial
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np

from paraph.errors import InvalidArgument, MethodError
from paraph.evaluation.progress import Progress, silent
from paraph.methods import Method
from paraph.methods.protocol import Workers
from paraph.signature import Evidence, Floats, Signature

T = TypeVar("T")

_TASKS = 64  # An executor does not say how many workers it has.
_ROWS = 256  # The most probes measured between two reports of progress.
_ENCODED_TOGETHER = 64


def threads(workers: Workers | None) -> Workers:
    """Read None as one thread for each core."""
    if workers is None:
        return os.cpu_count() or 1
    if not (isinstance(workers, Executor) or (isinstance(workers, Integral) and workers >= 1)):
        raise InvalidArgument("workers must be a number of threads, from 1 up, or an Executor")
    return workers


class Encoder:
    """A method at one level of evidence, with the encodings that it has made."""

    def __init__(self, method: Method[Any], evidence: Evidence) -> None:
        self.method = method
        self._evidence = evidence
        self._made: dict[Signature, Any] = {}

    def encode(self, signatures: Sequence[Signature], executor: Executor | None) -> list[Any]:
        new = [each for each in dict.fromkeys(signatures) if each not in self._made]
        parts = [new[at : at + _ENCODED_TOGETHER] for at in range(0, len(new), _ENCODED_TOGETHER)]
        tasks = [partial(_encoded, self.method, self._evidence, part) for part in parts]
        for part, encodings in zip(parts, _results(tasks, executor), strict=True):
            self._made.update(zip(part, encodings, strict=True))
        return [self._made[each] for each in signatures]


class Block(NamedTuple):
    """Every one of some probes against every one of some references."""

    encoder: Encoder
    probes: Sequence[Signature]
    references: Sequence[Signature]

    @property
    def cells(self) -> Floats:
        """Each probe's work, as the cells of its edit tables over the recorded points."""
        columns = sum(map(len, self.references))
        return np.array([len(probe) * columns for probe in self.probes], dtype=float)


def measure(
    blocks: Sequence[Block], workers: Workers | None, progress: Progress = silent
) -> list[Floats]:
    """Return each block's distances.

    An executor is given the tasks of all blocks at once, so that small blocks keep it busy too.
    """
    workers = threads(workers)
    executor, each = (workers, 1) if isinstance(workers, Executor) else (None, workers)
    cells = [block.cells for block in blocks]
    total = sum(rows.sum() for rows in cells)
    share = total / _TASKS if executor else math.inf
    pieces = [(at, rows) for at, work in enumerate(cells) for rows in _cut(work, share)]
    if executor:
        _encode_ahead(blocks, executor)

    def tasks() -> Iterator[Callable[[], Floats]]:
        for at, rows in pieces:
            encoder, probes, references = blocks[at]
            a, b = (encoder.encode(side, executor) for side in (probes[rows], references))
            yield partial(_distances, encoder.method, a, b, each)

    measured = [np.empty((len(block.probes), len(block.references))) for block in blocks]
    done = 0
    with closing(_results(tasks(), executor)) as results:
        for (at, rows), distances in zip(pieces, results, strict=True):
            measured[at][rows] = distances
            done += cells[at][rows].sum()
            progress(int(done), int(total))
    return measured


def _cut(cells: Floats, share: float) -> list[slice]:
    """Cut rows into runs of equal work, each near or under the share."""
    if not cells.any():
        return []
    reached = cells.cumsum()
    runs = math.ceil(max(reached[-1] / share, len(cells) / _ROWS))
    marks = reached.searchsorted(np.linspace(0, reached[-1], runs + 1), side="right")
    return [slice(start, stop) for start, stop in pairwise(np.unique(marks))]


def _encode_ahead(blocks: Sequence[Block], executor: Executor) -> None:
    for encoder in dict.fromkeys(block.encoder for block in blocks):
        own = (block for block in blocks if block.encoder is encoder)
        encoder.encode([each for _, a, b in own for each in (*a, *b)], executor)


def _results(
    tasks: Iterable[Callable[[], T]], executor: Executor | None
) -> Generator[T, None, None]:
    if executor is None:
        yield from (task() for task in tasks)
        return
    running: list[Future[T]] = []
    try:
        running.extend(executor.submit(task) for task in tasks)
        yield from (future.result() for future in running)
    finally:
        for future in running:
            future.cancel()


def _encoded(method: Method[Any], evidence: Evidence, signatures: Sequence[Signature]) -> list[Any]:
    return [method.encode(evidence.restrict(each)) for each in signatures]


def _distances(method: Method[Any], probes: list[Any], references: list[Any], each: int) -> Floats:
    distances = np.asarray(method.distances(probes, references, workers=each))
    if distances.shape != (len(probes), len(references)):
        raise MethodError(f"{method.name} must give a row of distances for each probe")
    if not ((distances >= 0) & (distances < np.inf)).all():
        raise MethodError(f"{method.name} gave a distance that is negative or not finite")
    return distances
