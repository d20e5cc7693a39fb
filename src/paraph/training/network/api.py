"""Training a network and its folds on corpora, and calibrating it."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from paraph.arguments import instance, path
from paraph.errors import CorpusError, MethodError, MissingExtra
from paraph.evaluation import FOLDS, Writer
from paraph.methods import CalibratedMethod, MethodSpec, resolve
from paraph.methods.calibrated import fingerprint
from paraph.methods.learned import Learned
from paraph.methods.learned.channels import Singles
from paraph.methods.protocol import Workers
from paraph.progress import Progress, reporter, silent
from paraph.training.calibrating import Checked, calibrate_and_check
from paraph.training.network import pupils
from paraph.training.network.recipe import Recipe, Stage
from paraph.training.population import Corpora, Population, fingerprints, skilled
from paraph.training.scales import MIN_GENUINE

_MIN_WRITERS = 8  # Fewer leave too few outside each fold to calibrate it on.
_CALIBRATING = 500  # About how long that takes, in steps.


def train(
    corpora: Corpora,
    start: MethodSpec = None,
    *,
    recipe: Recipe | None = None,
    folds: bool = False,
    checkpoints: str | os.PathLike[str] | None = None,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> CalibratedMethod:
    """Train the learned method on one or more corpora. Pass the result as `method=`, or `save` it.

    Its scale has to come from writers that a network never saw, so four more networks are
    trained, each without a quarter of the writers.

    Args:
        corpora: A folder, zip, manifest or `Corpus`, or a list of them.
        start: A model to fine-tune, such as "learned". By default, training starts afresh.
        recipe: The steps and the seed. The same ones give the same model on the same machine.
        folds: Keep the four networks, so that `evaluate` can score these writers honestly.
        checkpoints: A folder from which the same call, made again, goes on where it stopped.
        workers: Threads, or an executor, for the calibration.
        progress: Called with the work done and the total.

    Raises:
        CorpusError: There are too few writers with skilled forgeries.
        MissingExtra: PyTorch is not installed.
    """
    trainer = Trainer(Population.of(corpora), recipe or Recipe(), checkpoints, progress)
    return trainer.run(start, folds=folds, workers=workers).method


class Trainer:
    """One training, with one count of progress over all its stages."""

    def __init__(
        self,
        population: Population,
        recipe: Recipe,
        checkpoints: str | os.PathLike[str] | None,
        progress: Progress,
    ) -> None:
        if find_spec("torch") is None:
            raise MissingExtra("training", "train")
        self._writers = [each for each in population.writers if len(each.genuine) >= MIN_GENUINE]
        if sum(bool(skilled(each)) for each in self._writers) < _MIN_WRITERS:
            raise CorpusError(
                f"too few writers in {population.name} to train on: it takes {_MIN_WRITERS}, each "
                f"with skilled forgeries and at least {MIN_GENUINE} genuine signatures"
            )
        self._population, self._recipe = population, instance("recipe", recipe, Recipe)
        self._checkpoints = None if checkpoints is None else path("checkpoints", checkpoints)
        self._progress = reporter(progress)
        self._done, self._total = 0, (FOLDS + 1) * recipe.runs * recipe.real.steps + _CALIBRATING

    def run(self, start: MethodSpec, *, folds: bool, workers: Workers | None) -> Checked:
        """Train and calibrate, and rate the security levels out of fold."""
        base = self._from_generated() if start is None else resolve(start)
        held_out = [
            [each for each in self._population.writers if self._population.folds[each.name] == fold]
            for fold in range(FOLDS)
        ]
        bases = [_ignorant_of(base, writers) for writers in held_out]
        trained = replace(
            self._fine_tuned(base, ()), folds=tuple(map(self._fine_tuned, bases, held_out))
        )
        part = self._part(_CALIBRATING)
        checked = calibrate_and_check(self._population, trained, workers=workers, progress=part)
        return checked if folds else replace(checked, method=replace(checked.method, folds=()))

    def _from_generated(self) -> CalibratedMethod:
        from paraph.training.network.descent import untrained

        recipe = self._recipe
        self._total += recipe.generated.steps
        start = Learned(untrained(recipe.width, recipe.seed))
        weights = self._descended(start, pupils.generated(), recipe.generated, recipe.seed, ())
        return CalibratedMethod(Learned(weights))

    def _fine_tuned(self, base: CalibratedMethod, held_out: Sequence[Writer]) -> CalibratedMethod:
        if not isinstance(base.method, Learned):
            raise MethodError(f"{base.name} has no network to train; `paraph tune` fits it")
        writers = [each for each in self._writers if each not in held_out]
        data = [fingerprint(s.signature) for w in writers for s in (*w.genuine, *skilled(w))]
        recipe, draw = self._recipe, pupils.real(writers)
        seeds = range(recipe.seed * recipe.runs, (recipe.seed + 1) * recipe.runs)
        runs = [self._descended(base.method, draw, recipe.real, seed, data) for seed in seeds]
        method = Learned({name: np.mean([run[name] for run in runs], axis=0) for name in runs[0]})
        seen = base.trained_on | fingerprints(writers)
        return CalibratedMethod(method, fitted_on=seen, trained_on=seen)

    def _descended(
        self, start: Learned, draw: pupils.Draw, stage: Stage, seed: int, data: Sequence[str]
    ) -> Mapping[str, Singles]:
        from paraph.training.network.descent import descend

        file = None
        if self._checkpoints is not None:
            # Named for all that went into it, so that another training never resumes from it.
            digest = hashlib.sha256(repr((start.version, stage, seed, data)).encode())
            file = self._checkpoints / f"{digest.hexdigest()[:16]}.npz"
            file.parent.mkdir(parents=True, exist_ok=True)
        return descend(start.weights, draw, stage, seed, file, self._part(stage.steps))

    def _part(self, steps: int) -> Progress:
        before, self._done = self._done, self._done + steps
        return lambda done, total: self._progress(before + steps * done // total, self._total)


def _ignorant_of(base: CalibratedMethod, writers: Sequence[Writer]) -> CalibratedMethod:
    """Return the model, or else the fold of it, that was never trained on these writers."""
    prints = fingerprints(writers)
    for fit in (base, *base.folds):
        if prints.isdisjoint(fit.trained_on):
            return fit
    raise CorpusError(
        f"{base.name} was trained on these writers and has no fold without them, so a scale "
        "fitted on them would be unsafe; train afresh, or use other writers"
    )
