"""Where symbols go, so that a sweep reads them as whole vectors, and how much room that takes."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from paraph.distance.batch import Floats, Indices
from paraph.distance.compiled import inlined
from paraph.distance.lanes import BANDS, LINE, MAX_WIDTH, is_whole, plane, width, zeros_for

SPARE = 4  # Vectors for each row, in which a pricing may work ahead.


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

    probe: Any  # For each row, a vector for each of its `channels`.
    reference: Any  # For each channel, a vector of padding and then the references, interleaved.
    weights: Any  # Four vectors, as each pair may have its own.
    cells: Any  # For each row, the latest cells.
    spare: Any
    channels: int
    depth: int
    abreast: int


@register_jitable  # type: ignore[untyped-decorator]
def new_scratch(
    probes: NDArray[Any], n: int, references: NDArray[Any], m: int, dtype: Any, crowded: bool
) -> tuple[NDArray[Any], ...]:
    """Return room for the planes of any pair up to n by m, whatever this processor's width."""
    abreast = MAX_WIDTH // BANDS if crowded else 1
    rows = (n + MAX_WIDTH) * abreast
    # An odd number of half lines: rows of a power of two would crowd one set of the cache.
    columns = ((m + MAX_WIDTH) * abreast // LINE + 3) * LINE + LINE // 2
    return (
        np.zeros(len(probes) * rows + LINE, probes.dtype),
        np.zeros((len(references), columns), references.dtype),
        np.zeros(4 * MAX_WIDTH + rows + LINE, dtype),
        np.zeros(SPARE * rows + LINE, dtype),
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
    spare = plane(scratch[3], like)
    return Table(probe, reference, weights, cells, spare, len(job.probes), depth, abreast)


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
                    table.probe[row * table.channels + channel, lane] = symbol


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
        weights = job.weights[min(first + slot, len(job.weights) - 1)]
        # The sweep's refund. Were it taken off there, LLVM would do so again in every cell.
        refund = weights[2] + weights[3] if is_whole(table.cells[0]) else 0.0
        for kind, weight in enumerate(weights):
            for lane in range(slot, lanes, table.abreast):
                table.weights[kind, lane] = weight - refund * (kind < 2)


@inlined
def _spread(symbols: NDArray[Any], target: Any, row: int, first: int, stride: int) -> None:
    for k in range(len(symbols)):
        target[row, first + k * stride] = symbols[k]
