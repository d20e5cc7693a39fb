"""Calibrating a method on writers that it never saw."""

from collections import ChainMap
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from paraph.errors import CorpusError
from paraph.evaluation import FOLDS, WriterDistances, measure_writers
from paraph.methods import CalibratedMethod, MethodSpec, resolve
from paraph.methods.protocol import Workers
from paraph.progress import Progress, in_parts, silent
from paraph.signature import Evidence
from paraph.training.levels import LevelCheck, check_levels
from paraph.training.population import Corpora, Population, fingerprints
from paraph.training.scales import fit_calibration
from paraph.training.yardstick import Yardstick

Measured = Mapping[Evidence, dict[str, WriterDistances]]


@dataclass(frozen=True)
class Checked:
    """A calibrated method, and what its security levels do to writers that it was not fitted on."""

    method: CalibratedMethod
    levels: tuple[LevelCheck, ...]


def calibrate(
    corpora: Corpora | Population,
    method: MethodSpec = None,
    *,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> CalibratedMethod:
    """Fit a method's scores to one or more corpora, leaving its distances as they are.

    A writer whom the method was trained on is measured by the fold that never saw them. The
    result has four folds too, each calibrated on the other three, so that evaluating it on these
    writers stays honest. Pass it as `method=`, or `save` it.

    Args:
        corpora: A folder, zip, manifest or `Corpus`, or a list of them.
        workers: Threads, or an executor. By default, one thread for each core.
        progress: Called with the work done and the total.

    Raises:
        CorpusError: There are too few writers with skilled forgeries.
    """
    return calibrate_and_check(corpora, method, workers=workers, progress=progress).method


def calibrate_and_check(
    corpora: Corpora | Population,
    method: MethodSpec = None,
    *,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Checked:
    """Do as `calibrate` does, and rate each fold's writers with the other folds' calibration."""
    population = Population.of(corpora)
    if not population.forged:
        raise CorpusError(f"{population.name} has no skilled forgeries to fit a scale to")
    bare = _uncalibrated(resolve(method))
    measured = _measured(bare, population, workers, progress)
    yardsticks = {level: Yardstick(population.holding(level), level, workers) for level in measured}

    def refitted(
        base: CalibratedMethod, names: Collection[str]
    ) -> tuple[CalibratedMethod, Measured]:
        """Calibrate on these writers, and return the others' distances too."""
        alike = {
            level: yardsticks[level].converted(writers, base, names)
            for level, writers in measured.items()
        }
        calibration = fit_calibration(population.name, _among(alike, names))
        seen = base.trained_on | fingerprints(w for w in population.writers if w.name in names)
        others = _among(alike, fits.keys() - names)
        return replace(base, calibration=calibration, fitted_on=seen, folds=()), others

    fits = {name: each.fit for name, each in measured[Evidence.SHAPE].items()}
    retrained = any(fit is not bare for fit in fits.values())
    bases = bare.folds if retrained else (bare,) * FOLDS
    places = {
        name: population.folds[name] % len(bases) if fit is bare else bases.index(fit)
        for name, fit in fits.items()
    }
    folds = [
        refitted(base, {name for name in fits if places[name] != place})
        for place, base in enumerate(bases)
    ]
    whole, _ = refitted(bare, fits.keys())
    return Checked(
        replace(whole, folds=tuple(fold for fold, _ in folds)),
        check_levels(
            {level: ChainMap(*(others[level] for _, others in folds)) for level in measured},
            {name: folds[place][0].calibration for name, place in places.items()},
        ),
    )


def check(
    corpora: Corpora | Population,
    method: MethodSpec = None,
    *,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Checked:
    """Rate the calibration that a method already has. This needs no forgeries."""
    population, fitted = Population.of(corpora), resolve(method)
    if fitted.calibration is None:
        raise CorpusError(
            f"these settings of {fitted.name} have no calibration to check; fitting one takes a "
            "corpus with skilled forgeries"
        )
    measured = _measured(fitted, population, workers, progress)
    calibrations = {name: each.fit.calibration for name, each in measured[Evidence.SHAPE].items()}
    return Checked(fitted, check_levels(measured, calibrations))


def _measured(
    fitted: CalibratedMethod, population: Population, workers: Workers | None, progress: Progress
) -> Measured:
    if not population.writers:
        raise CorpusError(f"{population.name} has no usable genuine signatures")
    return {
        level: measure_writers(fitted, level, writers, workers=workers, progress=part)
        for level, part in in_parts(list(Evidence), progress)
        if (writers := population.holding(level))
    }


def _uncalibrated(fitted: CalibratedMethod) -> CalibratedMethod:
    """Drop the calibration, and with it the writers and folds that served nothing else."""
    trained = (fold for fold in fitted.folds if fold.trained_on != fitted.trained_on)
    folds = tuple(map(_uncalibrated, trained))
    return replace(fitted, calibration=None, fitted_on=fitted.trained_on, folds=folds)


def _among(measured: Measured, names: Collection[str]) -> Measured:
    return {
        level: {name: each for name, each in writers.items() if name in names}
        for level, writers in measured.items()
    }
