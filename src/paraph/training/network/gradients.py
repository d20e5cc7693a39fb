"""N-GLD with a gradient: the kernel finds each best path, and its costs are then differentiated."""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from paraph import distance
from paraph.signature import Integers
from paraph.training.network.packing import Packed

_LEAST_COST = 1e-3  # Where two vectors meet, the distance between them has no slope.


def ngld(vectors: Tensor, gaps: Tensor, packed: Packed, pairs: Integers) -> Tensor:
    """Return the distance of each pair (k, 2) of the packed signatures."""
    symbols = torch.cat((vectors, gaps), dim=1)
    costs: Tensor = _EditCosts.apply(symbols, packed, pairs)  # type: ignore[no-untyped-call]
    return 2 * costs / (packed.sums(gaps)[pairs, 0].sum(dim=1) + costs)


class _EditCosts(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, symbols: Tensor, packed: Packed, pairs: Integers) -> Tensor:
        ctx.rows = rows = symbols.numpy(force=True)
        spans = zip(packed.starts, packed.lengths, strict=True)
        sequences = [rows[start : start + length] for start, length in spans]
        ctx.steps = steps = distance.align_pairs(sequences, pairs, costs=distance.VectorCosts())
        ctx.starts = packed.starts[pairs]
        return symbols.new_tensor(np.bincount(steps.pair, steps.costs))

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor, None, None]:
        steps, count = ctx.steps, len(ctx.rows)
        weight = outer[0].numpy(force=True)[steps.pair]
        a, b = ctx.starts[steps.pair, 0] + steps.probe, ctx.starts[steps.pair, 1] + steps.reference
        replaced = (steps.probe >= 0) & (steps.reference >= 0)

        # Replacements pull vectors together along the edges of a graph: its Laplacian sums them.
        pull = (weight / steps.costs.clip(_LEAST_COST))[replaced].astype(np.float32)
        graph = sparse.coo_array((pull, (a[replaced], b[replaced])), shape=(count, count))
        degrees = np.bincount(a[replaced], pull, count) + np.bincount(b[replaced], pull, count)
        slopes = (
            degrees.astype(np.float32)[:, None] * ctx.rows - graph @ ctx.rows - graph.T @ ctx.rows
        )

        skipped = np.where(steps.probe >= 0, a, b)[~replaced]
        slopes[:, -1] = np.bincount(skipped, weight[~replaced], count)
        return outer[0].new_tensor(slopes), None, None
