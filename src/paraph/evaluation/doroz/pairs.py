"""The paper's pairs of signatures, and the error rates of one row of settings on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import partial
from typing import Any

import numpy as np

from paraph import distance
from paraph.evaluation.blocks import threads
from paraph.evaluation.doroz.grid import Operations, linear_cells
from paraph.evaluation.metrics import equal_error
from paraph.evaluation.results import Scored
from paraph.evaluation.trials import Searches, Trials
from paraph.evaluation.writers import Writer
from paraph.formats.corpus import GENUINE, RANDOM, SKILLED
from paraph.methods.protocol import Workers
from paraph.methods.tolerance import FEATURES, features
from paraph.signature import Floats

BLOCK_SIZE = 4  # Genuine signatures of each writer.


@dataclass(frozen=True)
class DorozRow:
    """Settings, with their EER over all pairs, and over each kind of forged pair alone."""

    normalize: str
    operations: Operations
    weights: dict[str, float]
    pooled: float
    skilled: float | None
    random: float


class RoundRobin:
    """Each writer's four genuine signatures and first forgery, in every pair but two forgeries."""

    def __init__(self, writers: Sequence[Writer], block: int, workers: Workers | None) -> None:
        own = slice(BLOCK_SIZE * (block - 1), BLOCK_SIZE * block)
        samples = [each for w in writers for each in w.genuine[own] + w.forgeries[:1]]
        encoded = [features(sample.signature) for sample in samples]
        self.features = [name for name in FEATURES if all(name in each for each in encoded)]
        self._sequences = [[each[name] for each in encoded] for name in self.features]
        self._batches = [distance.prepare(each) for each in self._sequences]
        self._workers = threads(workers)
        self._samples = samples

        writer = np.array([sample.writer for sample in samples])
        forged = np.array([not sample.genuine for sample in samples])
        self._pairs = np.triu(~(forged[:, None] & forged), k=1)  # The earlier into the later.
        first, second = np.nonzero(self._pairs)
        same, any_forged = writer[first] == writer[second], forged[first] | forged[second]
        self.kinds = {GENUINE: same & ~any_forged, SKILLED: same & any_forged, RANDOM: ~same}
        lengths = np.array([list(map(len, each)) for each in self._sequences])
        self._lengths = lengths[:, first], lengths[:, second]

    def grid(self, tolerance: float) -> Iterator[tuple[str, Operations, Floats]]:
        """Yield, for each normalisation and operation weights, distances as (features, pairs)."""
        measure = partial(self._distances, self.features, tolerance)
        for operations, cells in linear_cells(partial(measure, normalize=None), *self._lengths):
            yield "ned1", operations, measure(operations, "ned1")
            yield from ((name, operations, distances) for name, distances in cells.items())

    def run(
        self, tolerance: float, normalize: str, operations: Operations, weights: dict[str, float]
    ) -> DorozRow:
        """Rate one row of the grid."""
        weights = {name: weight for name, weight in weights.items() if name in self.features}
        distances = self._weighted(tolerance, normalize, operations, weights)
        return self.row(normalize, operations, weights, distances)

    def scored(self, name: str, tolerance: float, row: DorozRow) -> Scored:
        """Return a row's pairs as trials, in which the forged or else the earlier is the probe.

        Each genuine signature is also searched for among all the other genuine ones.
        """
        distances = self._weighted(tolerance, row.normalize, row.operations, row.weights)
        labels = [(each.writer, each.name or str(n)) for n, each in enumerate(self._samples)]
        writers, names = np.array(labels, dtype=object).T
        forged = np.array([not sample.genuine for sample in self._samples])
        kinds = np.select(list(self.kinds.values()), list(self.kinds), "").astype(object)
        first, second = np.nonzero(self._pairs)
        probes, claimed = np.where(forged[second], (second, first), (first, second))
        zeros, blank = np.zeros(len(probes), int), np.full(len(probes), np.nan)
        trials = Trials(
            writers[claimed], kinds, names[probes], zeros, -distances, writers[probes],
            distances, blank, zeros,
        )  # fmt: skip
        turned = changed(trials, writer=trials.source, probe=names[claimed], source=trials.writer)
        searches = Searches.among(Trials.joined([trials, turned[~forged[probes]]]))
        return Scored(method=name, gallery_size=len(set(writers)), trials=trials, searches=searches)

    def row(
        self, normalize: str, operations: Operations, weights: dict[str, float], distances: Floats
    ) -> DorozRow:
        genuine, skilled, random = (-distances[pairs] for pairs in self.kinds.values())
        return DorozRow(
            normalize,
            operations,
            {name: weight for name, weight in weights.items() if weight},
            pooled=equal_error(genuine, np.append(skilled, random)).eer,
            skilled=equal_error(genuine, skilled).eer if len(skilled) else None,
            random=equal_error(genuine, random).eer,
        )

    def pooled_eers(self, weightings: Floats, distances: Floats) -> Floats:
        """Return the pooled EER of each row of feature weights."""
        genuine, others = distances[:, self.kinds[GENUINE]], distances[:, ~self.kinds[GENUINE]]
        return np.array([equal_error(w @ genuine, w @ others).eer for w in -weightings])

    def _weighted(
        self, tolerance: float, normalize: str, operations: Operations, weights: dict[str, float]
    ) -> Floats:
        distances = self._distances(list(weights), tolerance, operations, normalize)
        return np.asarray(np.dot(list(weights.values()), distances))

    def _distances(
        self, names: Sequence[str], tolerance: float, operations: Operations, normalize: Any
    ) -> Floats:
        options: dict[str, Any] = dict(
            zip(("replace", "delete", "insert"), operations, strict=True)
        )
        options |= {"tolerance": tolerance, "normalize": normalize, "workers": self._workers}
        batches = (self._batches[self.features.index(name)] for name in names)
        tables = [distance.cdist(each, each, where=self._pairs, **options) for each in batches]
        return np.array([table[self._pairs] for table in tables])
