"""The figures that sum up a method's trials and searches."""

from dataclasses import dataclass

import numpy as np

from paraph.arguments import instance
from paraph.evaluation.metrics import eer_interval, equal_error, frr_at_far
from paraph.evaluation.trials import Searches, Trials
from paraph.formats.corpus import GENUINE, RANDOM
from paraph.matching import Security, threshold_for
from paraph.signature import Flags

FIXED_FARS = (0.1, 0.01, 0.001)


@dataclass(frozen=True)
class ForgeryRates:
    """How well one kind of forgery is told from genuine signatures, by one global threshold.

    Attributes:
        eer: The best case, since its `threshold` is chosen on these very trials.
        interval: The EER's 95 % interval over writers. None for a single writer.
        genuine: The number of genuine trials behind the EER: those of writers who were forged.
        frr_at_far: Over all writers. None where there are too few forgeries to show that FAR.
    """

    eer: float
    interval: tuple[float, float] | None
    threshold: float
    false_accepts: int
    forgeries: int
    false_rejects: int
    genuine: int
    frr_at_far: dict[float, float | None]


@dataclass(frozen=True)
class LevelRates:
    """What a security level does: its FRR over all writers, and its FAR for each kind."""

    threshold: float
    frr: float
    far: dict[str, float]


@dataclass(frozen=True)
class IdentificationRates:
    """Shares of the genuine probes. Those at the default threshold need a calibration.

    Attributes:
        rank1: The right writer scores best, with no tie.
        named, misnamed: The right writer, or another, is named at the default threshold.
        strangers_named: Somebody is named when the probe's writer is taken out of the gallery.
    """

    searches: int
    rank1: float
    named: float | None
    misnamed: float | None
    strangers_named: float | None


def forgery_kinds(trials: Trials | Searches) -> list[str]:
    return sorted(set(trials.kind) - {GENUINE}, key=lambda kind: (kind == RANDOM, kind))


def contest(trials: Trials, kind: str) -> tuple[Flags, Flags]:
    """Mark the trials behind an EER: the forged writers' genuine ones, and the forgeries."""
    forged, genuine = trials.kind == kind, trials.kind == GENUINE
    victims = set(trials.writer[forged])
    genuine[genuine] = [writer in victims for writer in trials.writer[genuine]]
    return genuine, forged


def forgery_rates(trials: Trials, seed: int = 0) -> dict[str, ForgeryRates]:
    instance("trials", trials, Trials)
    every_genuine = trials.score[trials.kind == GENUINE]
    rates = {}
    for kind in forgery_kinds(trials):
        genuine, forged = contest(trials, kind)
        if genuine.any():
            both, scores = genuine | forged, trials.score[forged]
            distinct = np.bincount(trials.draw[forged]).max()  # Further draws reuse the forgeries.
            rates[kind] = ForgeryRates(
                **equal_error(trials.score[genuine], scores)._asdict(),
                interval=eer_interval(trials.score[both], genuine[both], trials.writer[both], seed),
                forgeries=len(scores),
                genuine=int(genuine.sum()),
                frr_at_far={
                    far: frr_at_far(every_genuine, scores, far) if far * distinct >= 1 else None
                    for far in FIXED_FARS
                },
            )
    return rates


def level_rates(trials: Trials) -> dict[str, LevelRates]:
    instance("trials", trials, Trials)
    genuine = trials.score[trials.kind == GENUINE]
    forged = {kind: trials.score[trials.kind == kind] for kind in forgery_kinds(trials)}
    return {
        level: LevelRates(
            threshold=bar,
            frr=float(np.mean(genuine < bar)),
            far={kind: float(np.mean(scores >= bar)) for kind, scores in forged.items()},
        )
        for level, bar in ((level.value, threshold_for(level)) for level in Security)
    }


def identification_rates(searches: Searches, *, calibrated: bool) -> IdentificationRates | None:
    """Return None where no probe had more than one writer to choose from."""
    found = searches[(searches.kind == GENUINE) & np.isfinite(searches.rival)]
    if not len(found):
        return None
    outcomes = (found.named, found.misnamed, found.stranger_named)
    shares = (float(each.mean()) if calibrated else None for each in outcomes)
    return IdentificationRates(len(found), float(np.mean(found.rank == 1)), *shares)
