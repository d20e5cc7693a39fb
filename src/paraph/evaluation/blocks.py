"""Blocks of distances, measured in this process or shared out on an executor."""

import math
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import closing
from functools import partial
from itertools import pairwise, product
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np

from paraph.errors import InvalidArgument, MethodError
from paraph.methods import Method
from paraph.methods.protocol import Workers
from paraph.progress import Progress, silent
from paraph.signature import Evidence, Floats, Signature

T = TypeVar("T")

_TASKS = 64  # An executor does not say how many workers it has.
_ROWS = 256  # The most probes measured between two reports of progress.
_FEWEST_COLUMNS = 32  # References enough to fill the kernels' lanes.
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
    def cells(self) -> int:
        """The work, as the cells of its edit tables over the recorded points."""
        return sum(map(len, self.probes)) * sum(map(len, self.references))

    def part(self, rows: slice, columns: slice) -> "Block":
        return Block(self.encoder, self.probes[rows], self.references[columns])


def measure(
    blocks: Sequence[Block], workers: Workers | None, progress: Progress = silent
) -> list[Floats]:
    """Return each block's distances.

    An executor is given the tasks of all blocks at once, so that small blocks keep it busy too.
    """
    workers = threads(workers)
    executor, each = (workers, 1) if isinstance(workers, Executor) else (None, workers)
    total = sum(block.cells for block in blocks)
    share = total / _TASKS if executor else total
    tiles = [(at, tile) for at, block in enumerate(blocks) for tile in _tiles(block, share)]
    if executor:
        _encode_ahead(blocks, executor)

    def tasks() -> Iterator[Callable[[], Floats]]:
        for at, tile in tiles:
            encoder, probes, references = blocks[at].part(*tile)
            a, b = (encoder.encode(side, executor) for side in (probes, references))
            yield partial(_distances, encoder.method, a, b, each)

    measured = [np.empty((len(block.probes), len(block.references))) for block in blocks]
    done = 0
    with closing(_results(tasks(), executor)) as results:
        for (at, tile), distances in zip(tiles, results, strict=True):
            measured[at][tile] = distances
            done += blocks[at].part(*tile).cells
            progress(done, total)
    return measured


def _tiles(block: Block, share: float) -> list[tuple[slice, slice]]:
    """Cut a block into tiles of about a share each. Square ones carry the fewest signatures."""
    if not block.cells:
        return []
    rows, columns, count = len(block.probes), len(block.references), block.cells / share
    across = max(1, int(min(math.sqrt(count * columns / rows), count, columns / _FEWEST_COLUMNS)))
    down = math.ceil(max(count / across, rows / _ROWS))
    return list(product(_runs(block.probes, down), _runs(block.references, across)))


def _runs(signatures: Sequence[Signature], count: int) -> list[slice]:
    """Cut signatures into runs of about as many points each."""
    reached = np.cumsum(list(map(len, signatures)))
    marks = reached.searchsorted(np.linspace(0, reached[-1], count + 1), side="right")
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
