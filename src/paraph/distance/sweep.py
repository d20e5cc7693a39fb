"""The edit-distance recurrence, written once for all cost models and all types of lane.

The table has a row for each symbol of the probe and a column for each symbol of the reference.
Each lane takes a band of `depth` rows, the top lane first, and runs one column behind the lane
above it, so that the cells it needs are ready. A single pair thus fills the vector. With three
lanes and a depth of two, step 3 fills the cells marked:

    column     0  1  2  3  4
    lane 2     .  .  .  #
               .  .  .  #
    lane 1     .  .  #
               .  .  #
    lane 0     .  #
               .  #

Left of the table all is infinite, and past its end nothing is read, so padding needs no care.

A *pricing* is a named tuple whose two methods are compiled into the sweep:

- `column(table, step, weights)` reads the reference's symbols for a step. It returns whatever
  `cell` needs of them, and their cost to insert.
- `cell(table, at, column, weights)` returns the costs to replace and to delete the probe's symbols.
"""

from typing import Any, NamedTuple

from numba.extending import overload

from paraph.distance.compiled import INLINED, inlined, kernel
from paraph.distance.lanes import (
    infinity,
    is_whole,
    lesser,
    plane,
    slide,
    splat,
    where,
    width,
    zeros_for,
)

# Channels that `fold` holds in registers at once.
FOLD = 8

# A trace holds these, or else the cost of the replacement, which is never negative.
DELETED, INSERTED = -1, -2


class Table(NamedTuple):
    """Planes of one channel a row and one symbol a column, and their extent."""

    probe: Any
    reference: Any
    cells: Any  # Row 0 is the latest column of each lane; row 1 is for `fold`.
    channels: int
    span: int  # depth * width


class Weights(NamedTuple):
    match: Any
    mismatch: Any
    delete: Any
    insert: Any


def _method(name: str) -> Any:
    """Return a function by which compiled code calls a method of its first argument."""

    def call(pricing: Any, *arguments: Any) -> Any:
        return getattr(pricing, name)(*arguments)

    @overload(call, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
    def _(pricing: Any, *arguments: Any) -> Any:
        return getattr(pricing.instance_class, name)

    return call


_column, _cell, _accumulate = _method("column"), _method("cell"), _method("accumulate")


@inlined
def _sweep(pricing: Any, table: Table, n: int, m: int, costs: Any, trace: Any) -> Any:
    """Return the least cost of turning n symbols into m. `costs` is a row of `Weights`."""
    cells, span = table.cells, table.span
    like = cells[0, 0]
    lanes, zero = width(like), splat(0, like)

    # Integers are exact, so they can pay at the start to delete and insert everything, and have
    # each diagonal step refund one of each. That takes two additions out of every cell.
    prepaid = is_whole(like)
    refund = costs[2] + costs[3] if prepaid else 0.0
    weights = Weights(
        splat(costs[0] - refund, like),
        splat(costs[1] - refund, like),
        zero if prepaid else splat(costs[2], like),
        zero if prepaid else splat(costs[3], like),
    )

    cell = corner = infinity(like)
    for at in range(0, span, lanes):
        cells[0, at] = cell
    border = zero
    band, row = divmod(max(n - 1, 0), span // lanes)
    for step in range(m + band + 1):
        column, insert = _column(pricing, table, step, weights)
        border = border + insert if step else zero
        diagonal, cell = corner, slide(cell, border)
        corner = cell
        for at in range(0, span, lanes):
            replace, delete = _cell(pricing, table, at, column, weights)
            left = cells[0, at]
            replaced, deleted, inserted = diagonal + replace, cell + delete, left + insert
            cell = lesser(lesser(replaced, inserted), deleted)
            cells[0, at] = cell
            diagonal = left
            if trace is not None:
                gap = where(cell == deleted, splat(DELETED, like), splat(INSERTED, like))
                trace[0, step * span + at] = where(cell == replaced, replace, gap)

    least = (cells[0, row * lanes] if n else border)[lanes - 1 - band]
    return least + (n * costs[2] + m * costs[3] if prepaid else 0.0)


@inlined
def fold(pricing: Any, table: Table, step: int, start: Any) -> None:
    """Reduce all channels but the last with `pricing.accumulate`, into row 1 of the cells."""
    probe, b, cells = table.probe, table.reference, table.cells
    for c in range(0, table.channels - 1, FOLD):
        held = (
            b[c + 0, step], b[c + 1, step], b[c + 2, step], b[c + 3, step],
            b[c + 4, step], b[c + 5, step], b[c + 6, step], b[c + 7, step],
        )  # fmt: skip
        for at in range(0, table.span, width(start)):
            total = cells[1, at] if c else start
            for k in range(FOLD):
                total = _accumulate(pricing, total, probe[c + k, at], held[k])
            cells[1, at] = total


@inlined
def _lay_out(scratch: Any, problem: Any, pair: int) -> Any:
    """Copy a pair's symbols to where the lanes read them. Return the table and both lengths.

    Pairs must come last first, as paths are traced: the probe stays if the next pair had it too.
    """
    probes, probe_starts, references, reference_starts, pairs = problem
    like = zeros_for(scratch[2])
    lanes = width(like)
    probe, reference = plane(scratch[0], like), plane(scratch[1], like)
    i, j = pairs[0, pair], pairs[1, pair]
    n, m = probe_starts[i + 1] - probe_starts[i], reference_starts[j + 1] - reference_starts[j]
    depth = max(n - 1, 0) // lanes + 1

    if pair + 1 == pairs.shape[1] or i != pairs[0, pair + 1]:
        for channel in range(len(probes)):
            symbols = probes[channel, probe_starts[i] :]
            for band, first in enumerate(range(0, n, depth)):
                for row in range(min(depth, n - first)):
                    probe[channel, (row + 1) * lanes - 1 - band] = symbols[first + row]
    for channel in range(len(references)):
        symbols = references[channel, reference_starts[j] :]
        for k in range(m):
            reference[channel, lanes + k] = symbols[k]
    return Table(probe, reference, plane(scratch[2], like), len(probes), depth * lanes), n, m


@kernel
def least_costs(pricing: Any, problem: Any, weights: Any, scratch: Any, result: Any) -> None:
    """Fill `result` with each pair's least cost. `weights` has one row, or one for each pair."""
    for pair in range(len(result) - 1, -1, -1):
        table, n, m = _lay_out(scratch, problem, pair)
        result[pair] = _sweep(pricing, table, n, m, weights[min(pair, len(weights) - 1)], None)


@kernel
def best_paths(
    pricing: Any, problem: Any, weights: Any, scratch: Any, room: Any, steps: Any, costs: Any
) -> int:
    """Write the best paths at the end of `steps` and `costs`, and return where they start.

    The rows of `steps` take the pair's number and the two indices; `costs` takes the trace.
    """
    like = zeros_for(room)
    lanes, trace, first = width(like), plane(room, like), len(costs)
    for pair in range(problem[-1].shape[1] - 1, -1, -1):
        table, i, j = _lay_out(scratch, problem, pair)
        _sweep(pricing, table, i, j, weights[min(pair, len(weights) - 1)], trace)
        while i or j:
            move = float(DELETED if i else INSERTED)
            if i and j:
                band, row = divmod(i - 1, table.span // lanes)
                move = trace[0, (j + band) * table.span + row * lanes][lanes - 1 - band]
            i, j, first = i - (move != INSERTED), j - (move != DELETED), first - 1
            steps[0, first] = pair
            steps[1, first] = -1 if move == INSERTED else i
            steps[2, first] = -1 if move == DELETED else j
            costs[first] = move
    return first
