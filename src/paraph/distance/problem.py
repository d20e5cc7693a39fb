"""The door to the kernels: it gives them the room that they never check."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.compiled import plain
from paraph.distance.lanes import LINE
from paraph.distance.sweep import best_paths, least_costs
from paraph.errors import LimitExceeded

MAX_ALIGNED_CELLS = 10**8  # At 4 or 8 bytes each.


class Problem(NamedTuple):
    """Two batches in the channels that a pricing reads, and the type of the table's cells.

    `pairs` is always (2, k): indices of probes, then of references. `weights` is (1, 4) or (k, 4):
    what to charge for a match, a mismatch, a deletion and an insertion.
    """

    pricing: Any
    probes: Batch
    references: Batch
    dtype: DTypeLike

    def least_costs(self, pairs: Indices, weights: Floats) -> Floats:
        result = np.empty(pairs.shape[1])
        least_costs(self.pricing, self._arrays(pairs), weights, self._scratch(), result)
        return result

    def best_paths(self, pairs: Indices, weights: Floats) -> tuple[Indices, Floats]:
        """Return each step's pair, probe index and reference index, and what the trace holds."""
        n, m = self.lengths(pairs)
        cells = int(((n + LINE) * (m + LINE)).max(initial=0))
        if cells > MAX_ALIGNED_CELLS:
            raise LimitExceeded(
                f"aligning takes a table of {cells:,} cells, and the limit is "
                f"{MAX_ALIGNED_CELLS:,}; the distance alone has no such limit"
            )
        most = int((n + m).sum())
        steps, costs = np.empty((3, most), np.int64), np.empty(most)
        trace = _room(1, cells, self.dtype)
        first = best_paths(
            self.pricing, self._arrays(pairs), weights, self._scratch(), trace, steps, costs
        )
        return steps[:, first:], costs[first:]

    def lengths(self, pairs: Indices) -> tuple[Indices, Indices]:
        return self.probes.lengths[pairs[0]], self.references.lengths[pairs[1]]

    def _arrays(self, pairs: Indices) -> tuple[NDArray[Any], ...]:
        _, a, b, _ = self
        return plain(a.symbols), plain(a.starts), plain(b.symbols), plain(b.starts), plain(pairs)

    def _scratch(self) -> tuple[NDArray[Any], ...]:
        _, a, b, dtype = self
        return (
            _room(len(a.symbols), a.longest, a.symbols.dtype),
            _room(len(b.symbols), b.longest, b.symbols.dtype),
            _room(2, a.longest, dtype),
        )


def _room(rows: int, length: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return a plane's array: `length` symbols, a vector either side, and a line to align it."""
    # Rows of whole cache lines, but not of a power of two, which would crowd one set of the cache.
    return np.zeros((rows, (length // LINE + 3) * LINE + LINE // 2), dtype)
