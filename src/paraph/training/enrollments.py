"""Sets of references, drawn from a writer's measured signatures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraph.evaluation import WriterDistances
from paraph.methods.calibration import Pooling
from paraph.signature import Floats

DRAWS = 8  # Reference sets for each writer, of either kind.
USUAL_REFERENCES = 5


@dataclass(frozen=True)
class Enrollments:
    """One writer's reference sets of one size, as indices of shape (draws, references)."""

    writer: WriterDistances
    sets: NDArray[np.int64]

    @cached_property
    def between(self) -> Floats:
        return self.writer.genuine[self.sets[:, :, None], self.sets[:, None, :]]

    def pooled(self, probes: Floats, pooling: Pooling) -> Floats:
        """Return pooled distances of shape (probes, draws)."""
        return pooling.distance(probes[:, self.sets], self.between)

    def genuine(self, pooling: Pooling) -> Floats:
        pooled = self.pooled(self.writer.genuine, pooling)
        pooled[self.sets, np.arange(len(self.sets))[:, None]] = np.nan
        return np.asarray(pooled[~np.isnan(pooled)])


def enrollments(writers: Sequence[WriterDistances], count: int) -> list[Enrollments]:
    """Draw runs of signatures, as one sitting gives, and then as many sets at random."""
    drawn = []
    for writer in writers:
        total = len(writer.genuine)
        if total >= count:
            rng = np.random.default_rng(count)
            starts = np.linspace(0, total - count, DRAWS).round().astype(np.int64)
            scattered = rng.random((DRAWS, total)).argsort(axis=1)[:, :count]
            sets = np.concatenate((starts[:, None] + np.arange(count), scattered))
            drawn.append(Enrollments(writer, sets))
    return drawn
