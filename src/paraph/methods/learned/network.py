"""The network, defined once over a few operations that NumPy supplies here and PyTorch to train."""

import math
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from paraph.methods.learned.channels import CHANNELS, Singles

DIMENSIONS = 20  # Of a symbol, which also has a cost to insert or delete.
STRIDE = 2  # Samples to a symbol, so symbols come at 50 Hz.
REACH = 4  # The farthest that one layer looks to either side, in symbols.

_STEM_TAPS = 7
_DILATIONS = (1, 2, REACH)
# Multiplications that OpenBLAS does on one thread. More threads gain nothing here, and round apart.
_UNTHREADED = 2**19 - 1
_LEAST_GAP = 0.1  # No passage is free to add or leave out.


class Operations(Protocol):
    """What the network needs besides arithmetic. Arrays have a row for each moment."""

    def convolve(self, rows: Any, kernel: Any, *, dilation: int = 1, stride: int = 1) -> Any:
        """Apply a centred kernel (taps, inputs, outputs), with zeros past a signature's ends."""

    def multiply(self, rows: Any, matrix: Any) -> Any: ...

    def silu(self, rows: Any) -> Any: ...

    def softplus(self, rows: Any) -> Any: ...

    def context(self, rows: Any, matrix: Any) -> Any:
        """Give each row tanh(m @ matrix), where m is the mean row of its signature."""


def shapes(width: int) -> dict[str, tuple[int, ...]]:
    """Return the shape of each weight, for a number of hidden values."""
    kernels = {"stem": (_STEM_TAPS, CHANNELS, width)}
    kernels |= {f"block{dilation}": (3, width, width) for dilation in _DILATIONS}
    return {
        **kernels,
        **{f"{name}_bias": (width,) for name in kernels},
        "context": (width, width),
        "output": (width, DIMENSIONS + 1),
        "output_bias": (DIMENSIONS + 1,),
        "shortcut": (CHANNELS, DIMENSIONS + 1),
        "size": (1,),  # The usual `size_of` a signature's vectors. It is measured, not trained.
    }


def hidden_states(weights: Mapping[str, Any], signals: Any, ops: Operations) -> Any:
    """Describe each 20 ms by the 0.6 s around it, and by the signature as a whole."""
    hidden = ops.silu(ops.convolve(signals, weights["stem"], stride=STRIDE) + weights["stem_bias"])
    for dilation in _DILATIONS:
        change = ops.convolve(hidden, weights[f"block{dilation}"], dilation=dilation)
        hidden = hidden + ops.silu(change + weights[f"block{dilation}_bias"])
        if dilation == 1:
            hidden = hidden + ops.context(hidden, weights["context"])
    return hidden


def vectors_and_gaps(
    weights: Mapping[str, Any], signals: Any, hidden: Any, ops: Operations
) -> tuple[Any, Any]:
    """Return each symbol's vector, and a column of the costs to insert or delete them."""
    shortcut = ops.multiply(signals[::STRIDE], weights["shortcut"])
    rows = ops.multiply(hidden, weights["output"]) + shortcut + weights["output_bias"]
    return rows[:, :DIMENSIONS], _LEAST_GAP + ops.softplus(rows[:, DIMENSIONS:])


def symbols_of(weights: Mapping[str, Singles], signals: Singles) -> Singles:
    """Encode one signature's channels as a sequence for `distance.VectorCosts`."""
    vectors, gaps = raw_symbols_of(weights, signals)
    # Smaller vectors would lie nearer to everything, forgeries included.
    return np.concatenate((vectors * (weights["size"] / size_of(vectors)), gaps), axis=1)


def raw_symbols_of(weights: Mapping[str, Singles], signals: Singles) -> tuple[Singles, Singles]:
    """Return one signature's vectors and gaps as training sees them."""
    ops = _OneSignature()
    return vectors_and_gaps(weights, signals, hidden_states(weights, signals, ops), ops)


def size_of(vectors: Singles) -> float:
    return math.sqrt(np.vdot(vectors, vectors) / vectors.size) + 1e-6


class _OneSignature:
    def multiply(self, rows: Singles, matrix: Singles) -> Singles:
        product = np.empty((len(rows), matrix.shape[1]), np.float32)
        step = max(_UNTHREADED // matrix.size, 1)
        for at in range(0, len(rows), step):
            np.matmul(rows[at : at + step], matrix, out=product[at : at + step])
        return product

    def convolve(
        self, rows: Singles, kernel: Singles, *, dilation: int = 1, stride: int = 1
    ) -> Singles:
        taps, inputs, outputs = kernel.shape
        margin = taps // 2 * dilation
        padded = np.zeros((len(rows) + 2 * margin, inputs), np.float32)
        padded[margin:-margin] = rows
        row, item = padded.strides
        shape, strides = (
            (-(-len(rows) // stride), taps, inputs),
            (row * stride, row * dilation, item),
        )
        windows: Singles = np.ndarray(shape, np.float32, padded, strides=strides).copy()
        return self.multiply(windows.reshape(-1, taps * inputs), kernel.reshape(-1, outputs))

    def silu(self, rows: Singles) -> Any:
        half = rows / 2
        return half + half * np.tanh(half)  # Unlike the usual form with exp, it cannot overflow.

    def softplus(self, rows: Singles) -> Any:
        return np.logaddexp(rows, 0)

    def context(self, rows: Singles, matrix: Singles) -> Any:
        return np.tanh(rows.sum(axis=0) / len(rows) @ matrix)
