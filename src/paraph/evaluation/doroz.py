"""The experiments of Doroz, Wróbel and Porwik (2009)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from functools import partial
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np

from paraph import distance
from paraph.errors import CorpusError
from paraph.evaluation.blocks import threads
from paraph.evaluation.metrics import equal_error
from paraph.evaluation.progress import Progress, in_parts, silent
from paraph.evaluation.protocols import check_count
from paraph.evaluation.results import Scored, figures
from paraph.evaluation.trials import Searches, Trials
from paraph.evaluation.writers import CorpusSpec, Writer, corpus_of, writers_of
from paraph.formats.corpus import GENUINE, RANDOM, SKILLED
from paraph.methods.protocol import Workers
from paraph.methods.tolerance import FEATURES, NORMALIZATIONS, Tolerance, features
from paraph.signature import Floats

WRITERS, BLOCKS, BLOCK_SIZE, BEST_ROWS = 40, 5, 4, 5
OPERATIONS = tuple(product((0.5, 0.75, 1.0), repeat=3))  # Replace, delete, insert.

# From the paper's table 1: the EERs of its best rows, and the mean weights in those 15 rows.
PAPER_EERS = {
    "ned1": (0.0116, 0.0137, 0.0140, 0.0143, 0.0143),
    "ned2": (0.0116, 0.0118, 0.0125, 0.0125, 0.0127),
    "ngld": (0.0080, 0.0080, 0.0098, 0.0116, 0.0118),
}
PAPER_WEIGHTS = {"X": 2.6 / 15, "Y": 6.4 / 15, "P": 5.0 / 15, "Vh": 0.6 / 15}

Operations = tuple[float, ...]


@dataclass(frozen=True)
class DorozRow:
    """Settings, with their EER over all pairs, and over each kind of forged pair alone."""

    normalize: str
    operations: Operations
    weights: dict[str, float]
    pooled: float
    skilled: float | None
    random: float


@dataclass(frozen=True)
class FeatureRank:
    """A feature's mean weight in the best rows, and its best pooled EER when used alone."""

    feature: str
    mean_weight: float
    alone: float


@dataclass(frozen=True)
class DorozResults:
    """The grid on one block of signatures, and two rows on every block.

    Attributes:
        pairs: The number of pairs of each kind in the grid's block.
        best: The five best rows for each normalisation, chosen on the pairs that they are rated on.
        unit: The best row with all operation weights 1, for each normalisation.
        paper_row, best_row: The paper's best row and the grid's, on each block.
        scored: The pairs of the grid's block, by the paper's row and each normalisation's best.
    """

    tolerance: float
    block: int
    writers: int
    pairs: dict[str, int]
    best: list[DorozRow]
    unit: list[DorozRow]
    ranking: list[FeatureRank]
    paper_row: list[DorozRow]
    best_row: list[DorozRow]
    scored: list[Scored] = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return figures(self)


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


def linear_cells(
    measure: Callable[[Operations], Floats], n: Floats, m: Floats
) -> Iterator[tuple[Operations, dict[str, Floats]]]:
    """Yield Ned2 and N-GLD at each operation weighting, given edit costs and the two lengths."""
    per_replacement: dict[float, Floats] = {}
    for operations in OPERATIONS:
        # Deletions minus insertions is n - m, so weights of one ratio share their best paths.
        replace, delete, insert = operations
        ratio, uneven = replace / (delete + insert), (delete - insert) / 2 * (n - m)
        if ratio not in per_replacement:
            per_replacement[ratio] = (measure(operations) - uneven) / replace
        edits, both = per_replacement[ratio] * replace + uneven, (n + m).clip(1)
        ngld = 2 * edits / (max(delete, insert) * both + edits)
        yield operations, {"ned2": edits / both, "ngld": ngld}


def feature_weightings(count: int) -> Floats:
    """Return every way to share 1 among so many features, in steps of 0.2."""
    fifths = combinations_with_replacement(range(count), 5)
    return np.array([np.bincount(each, minlength=count) / 5 for each in fifths])


def reproduce_doroz(
    corpus: CorpusSpec,
    *,
    tolerance: float = 0.05,
    block: int = 1,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> DorozResults:
    """Run the paper's whole grid at one tolerance, on the first 40 writers' recorded points.

    Block 1 is each writer's genuine signatures 1 to 4, block 2 is 5 to 8, and so on to block 5.
    """
    check_count("block", block, 1, BLOCKS)
    paper, tolerance = Tolerance(), Tolerance(tolerance=tolerance).tolerance
    everyone = writers_of(corpus_of(corpus), check=False)
    writers = [each for each in everyone if len(each.genuine) >= BLOCK_SIZE * block][:WRITERS]
    if len(writers) < 2:
        raise CorpusError(
            f"block {block} needs 2 writers with {BLOCK_SIZE * block} signatures each"
        )
    count = min(BLOCKS, *(len(writer.genuine) // BLOCK_SIZE for writer in writers))
    blocks = [RoundRobin(writers, number, workers) for number in range(1, count + 1)]
    searched = blocks[block - 1]
    rows, alone = _search(searched, tolerance, progress)

    ranked = [[row for row in rows if row.normalize == name] for name in NORMALIZATIONS]
    best = [row for each in ranked for row in each[:BEST_ROWS]]
    ranking = [
        FeatureRank(name, float(np.mean([row.weights.get(name, 0) for row in best])), eer)
        for name, eer in alone.items()
    ]
    theirs = (
        paper.normalize,
        (paper.replace, paper.delete, paper.insert),
        paper.settings()["weights"],
    )
    ours = rows[0].normalize, rows[0].operations, rows[0].weights
    paper_row = [each.run(paper.tolerance, *theirs) for each in blocks]
    return DorozResults(
        tolerance=tolerance,
        block=block,
        writers=len(writers),
        pairs={kind: int(pairs.sum()) for kind, pairs in searched.kinds.items()},
        best=best,
        unit=[next(row for row in each if row.operations == (1, 1, 1)) for each in ranked],
        ranking=sorted(ranking, key=lambda rank: (-round(rank.mean_weight, 9), rank.alone)),
        paper_row=paper_row,
        best_row=[each.run(tolerance, *ours) for each in blocks],
        scored=[
            searched.scored("the paper's row", paper.tolerance, paper_row[block - 1]),
            *(searched.scored(f"best {each[0].normalize}", tolerance, each[0]) for each in ranked),
        ],
    )


def _search(
    pairs: RoundRobin, tolerance: float, progress: Progress
) -> tuple[list[DorozRow], dict[str, float]]:
    """Return the best rows of each cell of the grid, best first, and each feature's best EER."""
    weightings = feature_weightings(len(pairs.features))
    rows, alone = [], np.ones(len(pairs.features))
    cells = in_parts(range(len(OPERATIONS) * len(NORMALIZATIONS)), progress)
    for _, (normalize, operations, distances) in zip(cells, pairs.grid(tolerance), strict=True):
        eers = pairs.pooled_eers(weightings, distances)
        alone = np.minimum(alone, eers[weightings.argmax(axis=0)])
        for weights in weightings[eers.argsort(kind="stable")[:BEST_ROWS]]:
            named = dict(zip(pairs.features, weights.tolist(), strict=True))
            rows.append(pairs.row(normalize, operations, named, weights @ distances))
    rows.sort(key=lambda row: row.pooled)
    return rows, dict(zip(pairs.features, alone.tolist(), strict=True))
