"""The edit-distance recurrence, written once for all cost models and all types of lane.

The table has a row for each symbol of the probe and a column for each symbol of the reference.
Each lane takes a band of `depth` rows, the top lane first, and runs one column behind the band
above, so that the cells it needs are ready. A single pair thus fills the vector. With three lanes
and a depth of two, step 3 fills the cells marked:

    column     0  1  2  3  4
    lane 2     .  .  .  #
               .  .  .  #
    lane 1     .  .  #
               .  .  #
    lane 0     .  #
               .  #

Many bands idle for long at both ends of the table. So where a probe has many references, several
go `abreast` in neighbouring lanes, and each gets `BANDS` bands.

Left of the table all is infinite, and past its end nothing counts, so padding needs no care.

A *pricing* is a named tuple whose two methods are compiled into the sweep:

- `column(table, at, weights)` reads `table.reference[channel, at]`. It returns what `cell` needs
  of those symbols, and their cost to insert.
- `cell(table, row, column, weights)` reads `table.probe[row * table.channels + channel]`. It
  returns the costs to replace and to delete those symbols.

Where a price takes a loop of its own, `column` works out those of all rows in `table.spare`.
"""

from typing import Any, NamedTuple

from numba.extending import overload

from paraph.distance.compiled import INLINED, inlined, kernel
from paraph.distance.lanes import infinity, is_whole, lesser, plane, slide, splat, where, width
from paraph.distance.layout import (
    Job,
    Table,
    group_end,
    lengths,
    new_table,
    place_probe,
    place_references,
)

# A trace holds these, or else the cost of the replacement, which is never negative.
DELETED, INSERTED = -1, -2


class Weights(NamedTuple):
    match: Any
    mismatch: Any
    delete: Any
    insert: Any


def _method(name: str) -> Any:
    """Return a function by which compiled code calls a method of the pricing given first."""

    def call(pricing: Any, *arguments: Any) -> Any:
        return getattr(pricing, name)(*arguments)

    @overload(call, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
    def _(pricing: Any, *arguments: Any) -> Any:
        return getattr(pricing.instance_class, name)

    return call


_column, _cell = _method("column"), _method("cell")


@inlined
def _sweep(pricing: Any, job: Job, table: Table, first: int, end: int, trace: Any) -> None:
    """Fill the tables of some pairs that are in place, and write their least costs."""
    cells, depth, abreast = table.cells, table.depth, table.abreast
    lanes, zero = width(cells[0]), splat(0, cells[0])

    # Integers are exact, so they can pay beforehand to delete and insert everything, and have each
    # diagonal step refund one of each. That takes two additions out of every cell.
    delete, insert = (zero, zero) if is_whole(zero) else (table.weights[2], table.weights[3])
    weights = Weights(table.weights[0], table.weights[1], delete, insert)

    cell = corner = infinity(zero)
    for row in range(depth):
        cells[row] = cell
    border, step = zero, 0
    for pair in range(first, end):
        n, m = lengths(job, pair)
        last_band, last_row = divmod(max(n - 1, 0), depth)
        while step <= m + last_band:
            column, insert = _column(pricing, table, step * abreast, weights)
            border = border + insert if step else zero
            diagonal = corner
            cell = corner = slide(cell, border, abreast)
            for row in range(depth):
                replace, delete = _cell(pricing, table, row, column, weights)
                left = cells[row]
                replaced, deleted, inserted = diagonal + replace, cell + delete, left + insert
                cell = cells[row] = lesser(lesser(replaced, inserted), deleted)
                diagonal = left
                if trace is not None:
                    gap = where(cell == deleted, splat(DELETED, zero), splat(INSERTED, zero))
                    trace[step * depth + row] = where(cell == replaced, replace, gap)
            step += 1

        lane = lanes - (last_band + 1) * abreast + pair - first
        job.result[pair] = (cells[last_row] if n else border)[lane]
        if is_whole(zero):
            job.result[pair] += n * table.weights[2][lane] + m * table.weights[3][lane]


@kernel
def least_costs(pricing: Any, arrays: Any, scratch: Any, crowded: bool) -> None:
    """Fill a job's result. If `crowded`, run each probe's references abreast."""
    job, first = Job(*arrays), 0
    while first < len(job.result):
        table = new_table(job, scratch, first, crowded)
        end = group_end(job, first, table.abreast)
        if first == 0 or job.pairs[0, first] != job.pairs[0, first - 1]:
            place_probe(job, table, first)
        place_references(job, table, first, end)
        _sweep(pricing, job, table, first, end, None)
        first = end


@kernel
def best_paths(pricing: Any, arrays: Any, scratch: Any, room: Any, steps: Any, costs: Any) -> int:
    """Write the best paths at the end of `steps` and `costs`, and return where they start.

    The rows of `steps` take the pair's number and the two indices; `costs` takes the trace.
    """
    job, at = Job(*arrays), len(costs)
    for pair in range(len(job.result) - 1, -1, -1):
        table = new_table(job, scratch, pair, False)
        trace = plane(room, table.cells[0])
        place_probe(job, table, pair)
        place_references(job, table, pair, pair + 1)
        _sweep(pricing, job, table, pair, pair + 1, trace)
        i, j = lengths(job, pair)
        while i or j:
            move = float(DELETED if i else INSERTED)
            if i and j:
                band, row = divmod(i - 1, table.depth)
                moves = trace[(j + band) * table.depth + row]
                move = moves[width(moves) - 1 - band]
            i, j, at = i - (move != INSERTED), j - (move != DELETED), at - 1
            steps[0, at] = pair
            steps[1, at] = -1 if move == INSERTED else i
            steps[2, at] = -1 if move == DELETED else j
            costs[at] = move
    return at
