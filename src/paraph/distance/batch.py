"""Checked sequences, laid end to end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
T = TypeVar("T")

# The most symbols in a piece, bar one long sequence: so few that their ranks fit 16 bits.
PIECE = 2**16 - 1
# What each sequence counts for besides its length, which holds a piece to about 1,000 sequences.
_OVERHEAD = 64


@dataclass(eq=False, repr=False, slots=True)
class Batch:
    """Sequences that `prepare` has checked and packed. Threads may share one; it can be pickled."""

    kind: str  # What the symbols are, in words.
    symbols: NDArray[Any]  # (channels, symbols of all the sequences)
    starts: Indices  # Where each sequence starts, and then where the last one ends.
    longest: int
    _derived: dict[Any, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, kind: str, symbols: NDArray[Any], lengths: list[int]) -> Self:
        starts = np.array([0, *accumulate(lengths)], np.int64)
        return cls(kind, symbols, starts, max(lengths) if lengths else 0)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} sequences of {self.kind}>"

    @property
    def size(self) -> int:
        """The number of symbols."""
        return int(self.symbols.shape[1])

    @property
    def lengths(self) -> Indices:
        return self.starts[1:] - self.starts[:-1]

    def recoded(self, symbols: NDArray[Any]) -> "Batch":
        """Return the same sequences in other channels."""
        return Batch(self.kind, symbols, self.starts, self.longest)

    def sums(self, values: NDArray[Any]) -> Floats:
        """Sum a value for each symbol over each sequence."""
        sums = np.add.reduceat(np.concatenate((values, [0.0])), self.starts)[:-1]
        return np.where(self.lengths, sums, 0)  # `reduceat` gives an empty one the next value.

    def derived(self, derive: Callable[["Batch"], T]) -> T:
        """Return `derive(self)`, which is worked out once for all the calls that use the batch."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])

    def pieces(self) -> list[tuple[slice, "Batch"]]:
        """Cut the batch into about equal pieces, and return each after its place."""
        whole = self.size + _OVERHEAD * len(self) <= PIECE
        return [(slice(None), self)] if whole else self.derived(Batch._cut)

    def _cut(self) -> list[tuple[slice, "Batch"]]:
        marks = self.starts + _OVERHEAD * np.arange(len(self.starts))
        count = -(-marks[-1] // max(PIECE - self.longest, PIECE // 2))
        cuts = np.unique(np.searchsorted(marks, np.linspace(0, marks[-1], count + 1)))
        return [(slice(*cut), self._piece(*cut)) for cut in pairwise(cuts.tolist())]

    def _piece(self, first: int, end: int) -> "Batch":
        starts = self.starts[first : end + 1]
        symbols = np.ascontiguousarray(self.symbols[:, starts[0] : starts[-1]])
        return Batch(self.kind, symbols, starts - starts[0], int(np.diff(starts).max()))
