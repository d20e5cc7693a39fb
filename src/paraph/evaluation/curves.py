"""Rates as the threshold or the rank moves, and writer by writer."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from paraph.evaluation.trials import Searches, Trials
from paraph.formats.corpus import GENUINE
from paraph.signature import Floats


@dataclass(frozen=True)
class WriterErrors:
    """What the common threshold does to one writer.

    Attributes:
        worst_genuine, best_forgery: The probes nearest to an error, or deepest in one.
    """

    writer: str
    false_rejects: int
    genuine: int
    false_accepts: int
    forgeries: int
    worst_genuine: str
    best_forgery: str

    @property
    def frr(self) -> float:
        return self.false_rejects / max(self.genuine, 1)

    @property
    def far(self) -> float:
        return self.false_accepts / max(self.forgeries, 1)


def accepted(scores: Floats, thresholds: Floats) -> Floats:
    """Return the share of the scores that reach each threshold."""
    return np.asarray(1 - np.sort(scores).searchsorted(thresholds) / len(scores))


def identified(searches: Searches, thresholds: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the shares of searches that name the right writer, another, and nobody.

    As in Schimke's paper, a tie is wrong.
    """
    best, right = searches.best, searches.rank == 1
    correct, wrong = (accepted(np.where(s, best, -np.inf), thresholds) for s in (right, ~right))
    return correct, wrong, 1 - accepted(best, thresholds)


def cmc(searches: Searches, ranks: int) -> Floats:
    """Return the share of searches whose writer is among the best 1, 2 and so on."""
    return np.array([np.mean(searches.rank <= rank) for rank in range(1, ranks + 1)])


def hardest_writers(trials: Trials, kind: str | None, threshold: float) -> list[WriterErrors]:
    """List the writers with any error, by their FRR plus their FAR on one kind of forgery."""
    rows: dict[str, list[int]] = defaultdict(list)
    for row, writer in enumerate(trials.writer):
        rows[writer].append(row)
    found = []
    for writer, own in rows.items():
        ranked = trials[np.array(own)[trials.score[own].argsort()]]
        genuine, forged = ranked[ranked.kind == GENUINE], ranked[ranked.kind == kind]
        errors = WriterErrors(
            writer,
            false_rejects=int(np.sum(genuine.score < threshold)),
            genuine=len(genuine),
            false_accepts=int(np.sum(forged.score >= threshold)),
            forgeries=len(forged),
            worst_genuine=genuine.probe[0] if len(genuine) else "",
            best_forgery=forged.probe[-1] if len(forged) else "",
        )
        found.append(errors)
    return sorted((e for e in found if e.frr + e.far), key=lambda e: -(e.frr + e.far))
