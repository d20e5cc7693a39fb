"""Where symbols go, so that a sweep reads them as whole vectors, and how much room that takes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.compiled import inlined
from paraph.distance.lanes import BANDS, LINE, MAX_WIDTH, plane, width, zeros_for


class Job(NamedTuple):
    """The arrays of a `Problem` and of one call to it, as a kernel takes them."""

    probes: NDArray[Any]
    probe_starts: Indices
    references: NDArray[Any]
    reference_starts: Indices
    pairs: Indices
    weights: Floats
    result: Floats


class Table(NamedTuple):
    """The planes that a sweep works on, and their shape."""

    probe: Any  # For each row, `pitch` vectors: its channels, and a spare one for the pricing.
    reference: Any  # For each channel, a vector of padding and then the references, interleaved.
    weights: Any  # Four vectors, as each pair may have its own.
    cells: Any  # For each row, the latest cells.
    pitch: int
    depth: int
    abreast: int


def new_scratch(a: Batch, b: Batch, dtype: DTypeLike, crowded: bool) -> tuple[NDArray[Any], ...]:
    """Return room for the planes of any pair, whatever this processor's width."""
    abreast = MAX_WIDTH // BANDS if crowded else 1
    rows = (a.longest + MAX_WIDTH) * abreast
    # An odd number of half lines: rows of a power of two would crowd one set of the cache.
    columns = ((b.longest + MAX_WIDTH) * abreast // LINE + 3) * LINE + LINE // 2
    return (
        np.zeros((len(a.symbols) + 1) * rows + LINE, a.symbols.dtype),
        np.zeros((len(b.symbols), columns), b.symbols.dtype),
        np.zeros(4 * MAX_WIDTH + rows + LINE, dtype),
    )


@inlined
def lengths(job: Job, pair: int) -> tuple[int, int]:
    i, j, a, b = job.pairs[0, pair], job.pairs[1, pair], job.probe_starts, job.reference_starts
    return a[i + 1] - a[i], b[j + 1] - b[j]


@inlined
def new_table(job: Job, scratch: Any, pair: int, crowded: bool) -> Table:
    like = zeros_for(scratch[2])
    abreast = width(like) // BANDS if crowded else 1
    depth = max(lengths(job, pair)[0] - 1, 0) // (width(like) // abreast) + 1
    probe, reference = plane(scratch[0], like), plane(scratch[1], like)
    weights, cells = plane(scratch[2], like), plane(scratch[2][4 * MAX_WIDTH :], like)
    return Table(probe, reference, weights, cells, len(job.probes) + 1, depth, abreast)


@inlined
def group_end(job: Job, first: int, abreast: int) -> int:
    """Return the end of the pairs that can go abreast: of one probe, and none before a shorter."""
    end = first + 1
    while (
        end < min(first + abreast, len(job.result))
        and job.pairs[0, end] == job.pairs[0, first]
        and lengths(job, end)[1] >= lengths(job, end - 1)[1]
    ):
        end += 1
    return end


@inlined
def place_probe(job: Job, table: Table, pair: int) -> None:
    n, start = lengths(job, pair)[0], job.probe_starts[job.pairs[0, pair]]
    for channel in range(len(job.probes)):
        for slot in range(table.abreast):
            symbols, lane = job.probes[channel, start:], width(table.cells[0]) + slot
            for top in range(0, n, table.depth):
                lane -= table.abreast
                for row, symbol in enumerate(symbols[top : min(top + table.depth, n)]):
                    table.probe[row * table.pitch + channel, lane] = symbol


@inlined
def place_references(job: Job, table: Table, first: int, end: int) -> None:
    lanes = width(table.cells[0])
    for slot in range(end - first):
        m, start = lengths(job, first + slot)[1], job.reference_starts[job.pairs[1, first + slot]]
        for channel in range(len(job.references)):
            symbols = job.references[channel, start : start + m]
            if table.abreast == 1:  # Apart, so that the compiler makes it a block copy.
                _spread(symbols, table.reference, channel, lanes, 1)
            else:
                _spread(symbols, table.reference, channel, lanes + slot, table.abreast)
        for kind, weight in enumerate(job.weights[min(first + slot, len(job.weights) - 1)]):
            for lane in range(slot, lanes, table.abreast):
                table.weights[kind, lane] = weight


@inlined
def _spread(symbols: NDArray[Any], target: Any, row: int, first: int, stride: int) -> None:
    for k in range(len(symbols)):
        target[row, first + k * stride] = symbols[k]
