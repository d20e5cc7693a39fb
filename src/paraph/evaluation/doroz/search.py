"""The search of the whole grid, and what it finds."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paraph.arguments import whole
from paraph.errors import CorpusError
from paraph.evaluation.doroz.grid import OPERATIONS, feature_weightings
from paraph.evaluation.doroz.pairs import BLOCK_SIZE, DorozRow, RoundRobin
from paraph.evaluation.results import Scored, figures
from paraph.evaluation.writers import CorpusSpec, corpus_of, writers_of
from paraph.methods.protocol import Workers
from paraph.methods.tolerance import NORMALIZATIONS, Tolerance
from paraph.progress import Progress, in_parts, reporter

WRITERS, BLOCKS, BEST_ROWS = 40, 5, 5

# From the paper's table 1: the EERs of its best rows, and the mean weights in those 15 rows.
PAPER_EERS = {
    "ned1": (0.0116, 0.0137, 0.0140, 0.0143, 0.0143),
    "ned2": (0.0116, 0.0118, 0.0125, 0.0125, 0.0127),
    "ngld": (0.0080, 0.0080, 0.0098, 0.0116, 0.0118),
}
PAPER_WEIGHTS = {"X": 2.6 / 15, "Y": 6.4 / 15, "P": 5.0 / 15, "Vh": 0.6 / 15}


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


def reproduce_doroz(
    corpus: CorpusSpec,
    *,
    tolerance: float = 0.05,
    block: int = 1,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> DorozResults:
    """Run the paper's whole grid at one tolerance, on the first 40 writers' recorded points.

    Block 1 is each writer's genuine signatures 1 to 4, block 2 is 5 to 8, and so on to block 5.
    """
    block, progress = whole("block", block, 1, BLOCKS), reporter(progress)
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
