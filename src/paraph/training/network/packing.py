"""Many signatures end to end in one tensor, so that none is padded to the longest."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from paraph.methods.learned.channels import CHANNELS, Singles
from paraph.methods.learned.network import REACH, STRIDE

_ROUNDED = 256  # Rows. PyTorch keeps a plan for each length that it has convolved.


class Packed:
    """The network's `Operations`, on signatures that blank rows keep apart.

    Attributes:
        signals: The channels of them all.
        starts, lengths: Where each signature's symbols lie among the rows that come out.
    """

    def __init__(self, signatures: Sequence[Singles], device: torch.device) -> None:
        self.lengths = np.array([-(-len(each) // STRIDE) for each in signatures])
        self.starts = (self.lengths + REACH).cumsum() - self.lengths - REACH
        rows = -(-(self.starts[-1] + self.lengths[-1]) // _ROUNDED) * _ROUNDED
        signals = np.zeros((rows * STRIDE, CHANNELS), np.float32)
        members = np.zeros((len(signatures), rows), np.float32)
        for i, (start, each) in enumerate(zip(self.starts, signatures, strict=True)):
            signals[start * STRIDE :][: len(each)] = each
            members[i, start:][: self.lengths[i]] = 1
        self.signals = torch.from_numpy(signals).to(device)
        self._members = torch.from_numpy(members).to(device)
        self._filled = self._members.sum(0)[:, None]

    def convolve(
        self, rows: Tensor, kernel: Tensor, *, dilation: int = 1, stride: int = 1
    ) -> Tensor:
        if rows is not self.signals:
            rows = rows * self._filled
        # As an image one pixel high with its channels last, which is the fastest on a CPU.
        image = functional.conv2d(
            rows[None, None].permute(0, 3, 1, 2),
            kernel[None].permute(3, 2, 0, 1).contiguous(memory_format=torch.channels_last),
            stride=(1, stride),
            padding=(0, len(kernel) // 2 * dilation),
            dilation=(1, dilation),
        )
        return image.permute(0, 2, 3, 1).flatten(0, 2)

    def multiply(self, rows: Tensor, matrix: Tensor) -> Tensor:
        return rows @ matrix

    def silu(self, rows: Tensor) -> Tensor:
        return functional.silu(rows)

    def softplus(self, rows: Tensor) -> Tensor:
        return functional.softplus(rows)

    def context(self, rows: Tensor, matrix: Tensor) -> Tensor:
        return self.spread(torch.tanh(self.means(rows) @ matrix))

    def sums(self, rows: Tensor) -> Tensor:
        """Return a row for each signature."""
        return self._members @ rows

    def means(self, rows: Tensor) -> Tensor:
        return self.sums(rows) / self._members.sum(1, keepdim=True)

    def spread(self, values: Tensor) -> Tensor:
        """Give each row its signature's values."""
        return self._members.T @ values
