"""A fixed sample of pairs of signatures, measured feature by feature."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from paraph import distance
from paraph.evaluation.doroz import Operations
from paraph.methods.protocol import Workers
from paraph.methods.tolerance import FEATURES, features
from paraph.signature import Floats
from paraph.training.tuning.cohort import Fit, Group
from paraph.training.tuning.criterion import Distances

RATE = 50.0  # Hz. No less accurate than 100 on SVC2004, and a quarter of the work.

_SIGNATURES = 20  # Of each writer, of either kind.
_PAIRS = (40, 30, 80)  # For each writer: genuine, skilled and random.


class Pairs:
    """The pairs of all groups, in one row.

    Attributes:
        held: For each level of evidence, which of the `FEATURES` it has.
        lengths: Those of the probes' sequences and of the references', as (features, pairs).
    """

    def __init__(self, groups: Sequence[Group], workers: Workers) -> None:
        self._workers = workers
        self._tables = [_Table(group.thinned(_SIGNATURES)) for group in groups]
        self.lengths = np.concatenate([table.lengths for table in self._tables], axis=-1)
        sizes = [len(table.kinds) for table in self._tables]
        self._folds = np.repeat([group.fold for group in groups], sizes)
        levels = np.repeat([group.evidence for group in groups], sizes)
        kinds = np.concatenate([table.kinds for table in self._tables])
        self._trials = [
            [np.flatnonzero((levels == level) & (kinds == kind)) for kind in range(len(_PAIRS))]
            for level in np.unique(levels)
        ]
        self.held = np.array([self.lengths[0][:, each[0]].any(axis=1) for each in self._trials])

    def distances(self, tolerance: float, operations: Operations, normalize: Any) -> Floats:
        """Return shape (features, pairs), with 0 for a feature that a pair lacks."""
        options = dict(zip(("replace", "delete", "insert"), operations, strict=True))
        return np.hstack(
            [
                table.distances(
                    tolerance=tolerance, normalize=normalize, workers=self._workers, **options
                )
                for table in self._tables
            ]
        )

    def seen_by(self, fit: Fit, distances: Floats) -> list[Distances]:
        """Return the distances that a fit may look at, for each level of evidence."""
        return [
            Distances(*(distances.take(at[self._folds[at] != fit], axis=1) for at in kinds))
            for kinds in self._trials
        ]


class _Table:
    """One group's signatures against its genuine ones, of which only some cells are wanted."""

    def __init__(self, group: Group) -> None:
        samples = [each for writer in group.writers for each in writer.genuine + writer.forgeries]
        sizes = [len(writer.genuine + writer.forgeries) for writer in group.writers]
        owners = np.arange(len(sizes)).repeat(sizes)
        genuine = np.array([sample.genuine for sample in samples])
        same = owners[:, None] == owners[genuine]
        itself = np.eye(len(samples), dtype=bool)[:, genuine]
        own = genuine[:, None]

        rng, kinds = np.random.default_rng(0), np.full(same.shape, -1)
        for kind, cells in enumerate((own & same & ~itself, ~own & same, own & ~same)):
            kinds.flat[rng.permutation(np.flatnonzero(cells))[: _PAIRS[kind] * len(sizes)]] = kind
        self._wanted = kinds >= 0
        self.kinds = kinds[self._wanted]

        encoded = [features(group.evidence.restrict(each.signature), RATE) for each in samples]
        references = [each for each, kept in zip(encoded, genuine, strict=True) if kept]
        self._batches = {
            name: [
                distance.prepare([each[name] for each in side]) for side in (encoded, references)
            ]
            for name in FEATURES
            if all(name in each for each in encoded)
        }
        self.lengths = np.zeros((2, len(FEATURES), len(self.kinds)))
        for name, sides in self._batches.items():
            for side, (batch, at) in enumerate(zip(sides, self._wanted.nonzero(), strict=True)):
                self.lengths[side, FEATURES.index(name)] = batch.lengths[at]

    def distances(self, **options: Any) -> Floats:
        found = np.zeros((len(FEATURES), len(self.kinds)))
        for name, (probes, references) in self._batches.items():
            table = distance.cdist(probes, references, where=self._wanted, **options)
            found[FEATURES.index(name)] = table[self._wanted]
        return found
