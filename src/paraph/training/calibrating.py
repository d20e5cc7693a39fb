"""Calibrating a method on writers that it never saw."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from paraph.errors import CorpusError
from paraph.evaluation import FOLDS, WriterDistances, measure_writers
from paraph.evaluation.progress import Progress, in_parts, silent
from paraph.methods import CalibratedMethod, MethodSpec, resolve
from paraph.methods.protocol import Workers
from paraph.signature import Evidence
from paraph.training.levels import LevelCheck, check_levels
from paraph.training.population import Corpora, Population, fingerprints
from paraph.training.scales import fit_calibration

Measured = Mapping[Evidence, Mapping[str, WriterDistances]]


class NoForgeries(CorpusError):
    """A scale counts skilled forgeries, and the corpus has none."""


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
        raise NoForgeries(f"{population.name} has no skilled forgeries to fit a scale to")
    bare = _uncalibrated(resolve(method))
    measured = _measured(bare, population, workers, progress)
    fits = {name: each.fit for name, each in measured[Evidence.SHAPE].items()}
    retrained = any(fit is not bare for fit in fits.values())
    bases = bare.folds if retrained else (bare,) * FOLDS
    folds = {
        name: population.folds[name] % len(bases) if fit is bare else bases.index(fit)
        for name, fit in fits.items()
    }
    refitted = tuple(
        _fitted(base, population, measured, {name for name in fits if folds[name] != fold})
        for fold, base in enumerate(bases)
    )
    return Checked(
        replace(_fitted(bare, population, measured, fits.keys()), folds=refitted),
        check_levels(measured, {name: refitted[fold].calibration for name, fold in folds.items()}),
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
    return {
        level: measure_writers(fitted, level, population.writers, workers=workers, progress=part)
        for level, part in in_parts(list(Evidence), progress)
    }


def _uncalibrated(fitted: CalibratedMethod) -> CalibratedMethod:
    """Drop the calibration, and with it the writers and folds that served nothing else."""
    trained = (fold for fold in fitted.folds if fold.trained_on != fitted.trained_on)
    folds = tuple(map(_uncalibrated, trained))
    return replace(fitted, calibration=None, fitted_on=fitted.trained_on, folds=folds)


def _fitted(
    base: CalibratedMethod, population: Population, measured: Measured, names: Collection[str]
) -> CalibratedMethod:
    chosen = {
        level: {name: each for name, each in writers.items() if name in names}
        for level, writers in measured.items()
    }
    seen = fingerprints(writer for writer in population.writers if writer.name in names)
    calibration = fit_calibration(population.name, chosen)
    return replace(base, calibration=calibration, fitted_on=base.trained_on | seen, folds=())
