"""The experiments of Schimke, Vielhauer and Dittmann (2004)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from paraph.errors import CorpusError
from paraph.evaluation import protocols
from paraph.evaluation.custom import AnyMethod, method_for
from paraph.evaluation.metrics import equal_error
from paraph.evaluation.rates import contest, forgery_kinds
from paraph.evaluation.results import Scored, figures
from paraph.evaluation.scoring import Rules, score
from paraph.evaluation.trials import Searches, Trials
from paraph.evaluation.writers import (
    FOLDS,
    CorpusSpec,
    Writer,
    corpus_of,
    fold_of,
    unseen_fits,
    writers_of,
)
from paraph.formats.corpus import GENUINE
from paraph.methods import CalibratedMethod
from paraph.methods.events import EVENT_SETS, Events
from paraph.methods.protocol import Workers
from paraph.progress import Progress, in_parts

REFERENCES = (4, 10)  # The paper's writers had 3.8 on average, and at most 10.
PAPER = Events(combine=True, min_points=5, rate=None)
PAPER_THRESHOLD = 0.15
PAPER_KINDS = (GENUINE, "blind", "low-force", "brute-force")
PAPER_IDENTIFIED = {  # Its table 2.
    "a": (0.964, 0.203, 0.401, 0.221),
    "b": (0.988, 0.219, 0.659, 0.416),
    "c": (0.535, 0.078, 0.364, 0.226),
    "d": (0.984, 0.219, 0.618, 0.379),
}


@dataclass(frozen=True)
class Named:
    """Of so many genuine probes, how many a threshold gave to the right writer, and to another."""

    right: int
    wrong: int
    searches: int


@dataclass(frozen=True)
class SchimkeRow:
    """One event set or method, at one limit on the references, over all draws.

    Attributes:
        identified: For each kind of probe, the share whose nearest writer is its own or its victim.
        none_wrong: With each draw's best threshold, chosen on the probes themselves.
        other_folds: With that threshold chosen, for each fold of writers, on the other folds.
        paper_threshold: With the paper's 0.15. For event sets only.
        eer: For each kind of forgery.
        out_of_fold, fitted_on: As in a `Result`.
        refused: How many signatures a method would not judge. The event sets judge them all.
    """

    method: str
    references: int
    writers: int
    out_of_fold: int
    fitted_on: int
    refused: int
    identified: dict[str, float]
    none_wrong: Named
    other_folds: Named
    paper_threshold: Named | None
    eer: dict[str, float]
    scored: Scored = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return figures(self)


def reproduce_schimke(
    corpus: CorpusSpec,
    method: AnyMethod = None,
    *,
    draws: int = protocols.DRAWS,
    seed: int = 0,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> list[SchimkeRow]:
    """Enrol a random half of each writer's genuine signatures, 4 or 10 at most, and test the rest.

    With no method, the four event sets are run on the recorded points and the nearest reference's
    distance. A method is run on the scores that its templates would give.
    """
    protocols.check_draws(draws, seed)
    raw = method is None
    methods = _methods(method)
    corpus = corpus_of(corpus)
    everyone = writers_of(corpus, check=not raw)
    unusable = len(corpus.samples) - sum(len(writer.samples) for writer in everyone)
    writers = [writer for writer in everyone if len(writer.genuine) > 1]
    if len(writers) < 2:
        raise CorpusError("this protocol needs 2 writers with 2 genuine signatures each")
    chosen = [_halves(writers, most, seed, draw) for most in REFERENCES for draw in range(draws)]
    rules = Rules(raw=raw, search_forgeries=True, workers=workers)
    rows = []
    for (name, fitted), report in in_parts(list(methods.items()), progress):
        fits = unseen_fits(fitted, writers)
        unseen = [writer for writer in writers if writer.name in fits]
        galleries = protocols.galleries(unseen, protocols.GALLERY_SIZE, seed)
        trials, searches, refused = score(galleries, fits, chosen, rules, report)
        for part, most in enumerate(REFERENCES):
            found = searches[searches.draw // draws == part]
            own = trials[trials.draw // draws == part]
            genuine = found[found.kind == GENUINE]
            by_draw = [genuine[genuine.draw == draw] for draw in np.unique(genuine.draw)]
            rows.append(
                SchimkeRow(
                    method=name,
                    references=most,
                    writers=len(fits),
                    out_of_fold=sum(fit is not fitted for fit in fits.values()),
                    fitted_on=len(writers) - len(fits),
                    refused=unusable + len(refused),
                    identified=_identified(found),
                    none_wrong=_named([(each, _none_wrong(each)) for each in by_draw]),
                    other_folds=_named([fold for each in by_draw for fold in _crossed(each)]),
                    paper_threshold=_named([(genuine, -PAPER_THRESHOLD)]) if raw else None,
                    eer=_eers(own),
                    scored=Scored(
                        method=f"set {name}" if raw else name,
                        calibrated=all(fit.calibration for fit in fits.values()),
                        gallery_size=max(map(len, galleries)),
                        trials=own,
                        searches=found,
                    ),
                )
            )
    return sorted(rows, key=lambda row: row.references)


def _methods(method: AnyMethod) -> dict[str, CalibratedMethod]:
    if method is None:
        return {name: CalibratedMethod(replace(PAPER, event_set=name)) for name in EVENT_SETS}
    fitted = method_for(method)
    return {fitted.name: fitted}


def _halves(writers: Sequence[Writer], most: int, seed: int, draw: int) -> protocols.Draw:
    return {
        each.name: protocols.at_random(
            each, min(math.ceil(len(each.genuine) / 2), most), seed, draw
        )
        for each in writers
    }


def _identified(searches: Searches) -> dict[str, float]:
    return {
        kind: float(np.mean(searches.rank[searches.kind == kind] == 1))
        for kind in (GENUINE, *forgery_kinds(searches))
    }


def _none_wrong(searches: Searches) -> float:
    """Return the lowest threshold at which no probe is given to another writer."""
    return math.nextafter(searches.rival[searches.rank > 1].max(initial=-math.inf), math.inf)


def _crossed(searches: Searches) -> list[tuple[Searches, float]]:
    folds = np.array([fold_of(writer) for writer in searches.writer])
    return [(searches[folds == k], _none_wrong(searches[folds != k])) for k in range(FOLDS)]


def _named(parts: Sequence[tuple[Searches, float]]) -> Named:
    """Count outcomes, each part at its own threshold. As in the paper, a tie is wrong."""
    passed = np.concatenate([each.best >= bar for each, bar in parts])
    right = np.concatenate([each.rank == 1 for each, _ in parts])
    return Named(int(np.sum(passed & right)), int(np.sum(passed & ~right)), len(passed))


def _eers(trials: Trials) -> dict[str, float]:
    contests = {kind: contest(trials, kind) for kind in forgery_kinds(trials)}
    return {
        kind: equal_error(trials.score[genuine], trials.score[forged]).eer
        for kind, (genuine, forged) in contests.items()
        if genuine.any()
    }
