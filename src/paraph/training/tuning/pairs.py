"""A fixed sample of pairs of signatures, measured feature by feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph import distance
from paraph.evaluation.doroz import Operations
from paraph.methods import Pooling
from paraph.methods.protocol import Workers
from paraph.methods.tolerance import FEATURES, features
from paraph.signature import Floats, Integers
from paraph.training.tuning.cohort import Fit, Group, by_level, fewest_genuine, numbered
from paraph.training.tuning.criterion import Distances

RATE = 50.0  # Hz. No less accurate than 100 on SVC2004, and a quarter of the work.

_SIGNATURES = 20  # Of each writer, of either kind.
_REFERENCES = 4
_TEMPLATES = 2  # For each writer.
_PROBES = (8, 8, 8)  # For each template: genuine, skilled and random.


@dataclass(frozen=True)
class Templates:
    """Templates with their probes, as the places of pairs in a row of distances.

    Attributes:
        places: Shape (templates, references + probes, references). The references come first.
    """

    places: Integers

    def single(self, distances: Floats) -> Distances:
        """Return each pair by itself, as in the paper. Earlier axes of `distances` are kept."""
        kinds = self._kinds(self.places[:, self.places.shape[-1] :])
        return Distances(*(distances.take(each.ravel(), axis=-1) for each in kinds))

    def pooled(self, distances: Floats) -> Distances:
        """Return each probe's distance to its template, as for a method with no calibration."""
        between, probes = np.split(distances[self.places], [self.places.shape[-1]], axis=1)
        pooled = Pooling().distance(probes, between[:, None])
        return Distances(*(each.ravel() for each in self._kinds(pooled)))

    @staticmethod
    def _kinds(probes: NDArray[Any]) -> list[NDArray[Any]]:
        return np.split(probes, np.cumsum(_PROBES)[:-1], axis=1)


class Pairs:
    """The pairs of all groups, in one row.

    Attributes:
        held: For each group, which of the `FEATURES` it has.
        lengths: Those of the probes' sequences and of the references', as (features, pairs).
    """

    def __init__(self, groups: Sequence[Group], workers: Workers) -> None:
        references = min(_REFERENCES, fewest_genuine(groups) - 1)
        self._groups, self._workers = groups, workers
        self._tables = [_Table(group.thinned(_SIGNATURES), references) for group in groups]
        self.lengths = np.concatenate([table.lengths for table in self._tables], axis=-1)
        self.held = np.array([table.lengths[0].any(axis=1) for table in self._tables])
        starts = np.cumsum([0, *(table.lengths.shape[-1] for table in self._tables)])
        self._places = [table.places + at for table, at in zip(self._tables, starts, strict=False)]

    def distances(self, tolerance: float, operations: Operations, normalize: Any) -> Floats:
        """Return shape (features, pairs), with 0 for a feature that a pair lacks."""
        options: dict[str, Any] = {"tolerance": tolerance, "normalize": normalize}
        options |= zip(("replace", "delete", "insert"), operations, strict=True)
        return np.hstack(
            [each.distances(workers=self._workers, **options) for each in self._tables]
        )

    def seen_by(self, fit: Fit) -> list[Templates]:
        """Return what a fit may look at, for each level of evidence."""
        levels = by_level(self._groups, self._places, fit).values()
        return [Templates(np.concatenate(each)) for each in levels]


class _Table:
    """One group's signatures against each other, of which only some cells are wanted."""

    def __init__(self, group: Group, references: int) -> None:
        signatures, genuine, forgeries = numbered(group.writers)
        rows = _drawn(genuine, forgeries, references)
        cells = rows[:, :, None] * len(signatures) + rows[:, None, :references]
        wanted, places = np.unique(cells, return_inverse=True)
        self.places = places.reshape(cells.shape)
        self._wanted = np.zeros((len(signatures), len(signatures)), dtype=bool)
        self._wanted.flat[wanted] = True

        encoded = [features(group.evidence.restrict(each), RATE) for each in signatures]
        self._batches = {
            FEATURES.index(name): distance.prepare([each[name] for each in encoded])
            for name in FEATURES
            if all(name in each for each in encoded)
        }
        self.lengths = np.zeros((2, len(FEATURES), len(wanted)))
        for at, batch in self._batches.items():
            self.lengths[:, at] = batch.lengths[np.array(self._wanted.nonzero())]

    def distances(self, **options: Any) -> Floats:
        found = np.zeros(self.lengths.shape[1:])
        for at, batch in self._batches.items():
            found[at] = distance.cdist(batch, batch, where=self._wanted, **options)[self._wanted]
        return found


def _drawn(genuine: list[Integers], forgeries: list[Integers], references: int) -> Integers:
    """Return a row for each template: its references and then its probes."""
    rng, rows = np.random.default_rng(0), []
    for writer in np.arange(len(genuine)).repeat(_TEMPLATES):
        enrolled, own = np.split(rng.permutation(genuine[writer]), [references])
        others = np.concatenate(genuine[:writer] + genuine[writer + 1 :])
        kinds = zip((own, forgeries[writer], others), _PROBES, strict=True)
        rows.append(np.hstack([enrolled, *(np.resize(rng.permutation(k), n) for k, n in kinds)]))
    return np.array(rows)
