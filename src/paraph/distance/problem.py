"""The door to the kernels: it gives them the room that they never check."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.lanes import LINE, MAX_WIDTH
from paraph.distance.layout import new_scratch
from paraph.distance.sweep import best_paths, least_costs
from paraph.errors import LimitExceeded

MAX_ALIGNED_CELLS = 10**8  # At 4 or 8 bytes each.
_CROWD = 16  # References for each probe.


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
        """Return each pair's least cost. It is quickest by probe, and then by rising length."""
        count = pairs.shape[1]
        result = np.empty(count)
        # Going abreast wastes lanes unless the references are many enough to be alike in length.
        many = count > _CROWD and _probes_in(pairs) * _CROWD < count
        crowded = many and np.dtype(self.dtype).kind == "i"  # Floats have few bands as it is.
        job = self._job(pairs, weights, result)
        least_costs(self.pricing, job, self._scratch(crowded), crowded)
        return result

    def best_paths(self, pairs: Indices, weights: Floats) -> tuple[Indices, Floats]:
        """Return each step's pair, probe index and reference index, and what the trace holds."""
        n, m = self.lengths(pairs)
        cells = int(((n + MAX_WIDTH) * (m + MAX_WIDTH)).max(initial=0))
        if cells > MAX_ALIGNED_CELLS:
            raise LimitExceeded(
                f"aligning takes a table of {cells:,} cells, and the limit is "
                f"{MAX_ALIGNED_CELLS:,}; the distance alone has no such limit"
            )
        most = int((n + m).sum())
        steps, costs = np.empty((3, most), np.int64), np.empty(most)
        job, trace = self._job(pairs, weights, np.empty(len(n))), np.empty(cells + LINE, self.dtype)
        first = best_paths(self.pricing, job, self._scratch(crowded=False), trace, steps, costs)
        return steps[:, first:], costs[first:]

    def lengths(self, pairs: Indices) -> tuple[Indices, Indices]:
        return self.probes.lengths[pairs[0]], self.references.lengths[pairs[1]]

    def _scratch(self, crowded: bool) -> Any:
        _, a, b, dtype = self
        return new_scratch(a.symbols, a.longest, b.symbols, b.longest, dtype, crowded)

    def _job(self, pairs: Indices, weights: Floats, result: Floats) -> tuple[NDArray[Any], ...]:
        """Return the fields of a `Job`. Numba takes a bare tuple faster than a named one."""
        _, a, b, _ = self
        return a.symbols, a.starts, b.symbols, b.starts, pairs, weights, result


def _probes_in(pairs: Indices) -> int:
    return 1 + int(np.count_nonzero(pairs[0, 1:] != pairs[0, :-1]))
